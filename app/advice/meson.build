advice_dep = declare_dependency(
  link_with: static_library(
    'advice',
    'advice.c', 'barrier-fix.c', 'launch-fix.c', 'other-sizes.c', 'search.c', 'sweep.c',
    'override-fix.c', 'study.c', 'sweep-pattern.c',
    dependencies: [story_dep, worker_dep],
  ),
  dependencies: [story_dep, worker_dep],
)
