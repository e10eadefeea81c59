explain_dep = declare_dependency(
  link_with: static_library(
    'explain',
    'astray.c', 'describe.c', 'describe-memory.c', 'describe-threads.c', 'formula.c',
    'grid-origin.c', 'moment.c', 'words.c',
    dependencies: check_dep,
  ),
  dependencies: check_dep,
)
