trace_dep = declare_dependency(
  link_with: static_library(
    'trace',
    '../base/error.c', '../base/file.c', 'codec.c', 'codec-schema.c', 'codec-validate.c',
    'finding.c', 'trace.c', 'value.c',
    include_directories: app_include,
    dependencies: [gio, libm],
  ),
  include_directories: app_include,
  dependencies: [gio, libm],
)
