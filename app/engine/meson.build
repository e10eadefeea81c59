engine_dep = declare_dependency(
  link_with: static_library(
    'engine',
    'bare-kernel.c', 'block.c', 'execution.c', 'handoffs.c', 'inquiry.c', 'intake.c', 'printing.c',
    'progress.c', 'residency.c', 'roles.c', 'scheduler.c', 'shape-guess.c', 'verdict.c', 'warp.c',
    'written-launch.c',
    dependencies: explain_dep,
  ),
  dependencies: explain_dep,
)
