# An example is NAME.cu, NAME.ini and its name in this list.
examples = ['blelloch', 'blelloch-padded', 'hillis-steele']

examples += [
  'kogge-stone', 'brent-kung', 'sklansky', 'blelloch-conflict-free', 'warp-shuffle', 'coarsened',
  'global-blelloch', 'multi-block', 'look-back', 'compact',
]

foreach case : ['no-shared', 'local-array', 'empty-kernel', 'not-power-of-two', 'failed-malloc']
  examples += ['bug-' + case, 'bug-' + case + '-fixed']
endforeach

example_files = ''
foreach name : examples
  example_files += '<file>@0@.cu</file><file>@0@.ini</file>'.format(name)
endforeach

example_resources = gnome.compile_resources(
  'example-resources',
  configure_file(
    input: 'examples.gresource.xml.in',
    output: 'examples.gresource.xml',
    configuration: {'FILES': example_files},
  ),
  c_name: 'examples',
)
