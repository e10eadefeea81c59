story_dep = declare_dependency(
  link_with: static_library(
    'story',
    'banks.c', 'cells.c', 'cost.c', 'flow.c', 'lanes.c', 'naming.c', 'panels.c', 'phrase.c',
    'plot.c', 'reach.c', 'rows.c', 'sentence.c', 'shape.c', 'story.c', 'threads.c',
    'traffic.c',
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
