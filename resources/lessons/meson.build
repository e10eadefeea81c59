# Every .ini file in this folder is built in, in the order of their names. After adding one, run
# `meson setup --reconfigure build`.
lesson_files = ''
foreach name : run_command('sh', '-c', 'cd "$0" && ls *.ini', meson.current_source_dir(),
                           check: true).stdout().split()
  lesson_files += '<file>@0@</file>'.format(name)
endforeach

lesson_resources = gnome.compile_resources(
  'lesson-resources',
  configure_file(
    input: 'lessons.gresource.xml.in',
    output: 'lessons.gresource.xml',
    configuration: {'FILES': lesson_files},
  ),
  c_name: 'lessons',
)
