check_dep = declare_dependency(
  link_with: static_library(
    'check',
    'access.c', 'faults.c', 'ordering.c', 'race.c', 'result.c',
    dependencies: record_dep,
  ),
  dependencies: record_dep,
)
