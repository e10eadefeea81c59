# This is the host's copy. app/device builds runtime-gpu.c, where there is a toolkit.
runtime_dep = declare_dependency(
  link_with: static_library(
    'runtime',
    'runtime-math.c', 'runtime-memory.c', 'runtime-values.c',
    c_args: ['-ffp-contract=off', '-fno-strict-aliasing'],
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
