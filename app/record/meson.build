record_dep = declare_dependency(
  link_with: static_library(
    'record',
    'detail.c', 'memory.c', 'recording.c', 'steps.c', 'view.c',
    dependencies: device_dep,
  ),
  dependencies: device_dep,
)
