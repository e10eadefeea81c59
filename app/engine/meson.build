# The checks and the explanations read the engine's own tables, so the three are one library.
engine_dep = declare_dependency(
  link_with: static_library(
    'engine',
    'attempt.c', 'detour.c', 'entry-search.c',
    'bare-kernel.c', 'block.c', 'compiled.c', 'detail.c', 'engine.c', 'execution.c', 'inquiry.c', 'memory.c',
    'printing.c', 'recording.c', 'roles.c', 'scheduler.c', 'shape-guess.c', 'steps.c', 'verdict.c',
    'handoffs.c', 'intake.c', 'residency.c', 'progress.c', 'view.c', 'warp.c', 'written-launch.c',
    '../check/access.c', '../check/faults.c', '../check/ordering.c', '../check/race.c',
    '../check/result.c',
    '../explain/astray.c', '../explain/describe-memory.c', '../explain/describe-threads.c',
    '../explain/describe.c', '../explain/moment.c', '../explain/formula.c',
    '../explain/grid-origin.c', '../explain/words.c',
    host_sources,
    dependencies: device_dep,
  ),
  dependencies: device_dep,
)
