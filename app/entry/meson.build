entry_dep = declare_dependency(
  link_with: static_library(
    'entry',
    'attempt.c', 'compiled.c', 'detour.c', 'engine.c', 'entry-search.c', 'versions.c',
    dependencies: host_dep,
  ),
  dependencies: host_dep,
)
