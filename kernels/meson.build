# An example is NAME.cu and NAME.ini in this folder; nothing else lists them.
example_resources = gnome.compile_resources(
  'example-resources',
  custom_target(
    output: 'examples.gresource.xml', depfile: 'examples.gresource.d',
    command: [find_program('list-examples'), meson.current_source_dir(), '@OUTPUT@', '@DEPFILE@'],
  ),
  source_dir: '.', c_name: 'examples',
)
