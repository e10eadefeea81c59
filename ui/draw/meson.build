# Layout and Cairo alone: the window and the exports share it, and it needs no GTK.
draw_include = include_directories('..')
draw_needs = [story_dep, dependency('pangocairo', include_type: 'system')]

draw_dep = declare_dependency(
  link_with: static_library(
    'draw',
    'cells.c', 'edges.c', 'export.c', 'faults.c', 'figures.c', 'geometry.c', 'heights.c', 'hit.c',
    'layout.c', 'legend.c', 'margins.c', 'pages.c', 'painter.c', 'palette.c', 'picture.c',
    'replay.c', 'rulers.c', 'symbols.c', 'tail.c', 'tooltips.c',
    'banks.c', 'cost-chart.c', 'overview.c', 'overview-draw.c', 'thumbnail.c',
    include_directories: draw_include,
    dependencies: draw_needs,
  ),
  include_directories: draw_include,
  dependencies: draw_needs,
)
