# The engine: the only code that links LLVM and cudart.
worker_sources = files(
  'service.c', 'versions.c',
  'check/access.c', 'check/faults.c', 'check/ordering.c', 'check/race.c',
  'compile/analyse.c', 'compile/bitcode.c', 'compile/cache.c', 'compile/clang-find.c',
  'compile/clang.c', 'compile/codegen.c', 'compile/debug-info.c', 'compile/emit-arithmetic.c',
  'compile/emit-support.c', 'compile/emit.c', 'compile/import-call.c', 'compile/import-function.c',
  'compile/import-memory.c', 'compile/import-ptx.c', 'compile/import-transfer.c',
  'compile/import-values.c', 'compile/import.c', 'compile/program.c',
  'device/cpu.c', 'device/cuda-trouble.c',
  'engine/block.c', 'engine/execution.c', 'engine/intake.c', 'engine/kernel-calls.c',
  'engine/progress.c', 'engine/residency.c', 'engine/scheduler.c', 'engine/warp.c',
  'explain/blame.c', 'explain/describe-memory.c', 'explain/describe-threads.c',
  'explain/describe.c', 'explain/formula.c', 'explain/moment.c', 'explain/report.c',
  'explain/words.c',
  'guess/attempt.c', 'guess/compiled.c', 'guess/launch.c', 'guess/missing-header.c',
  'guess/plans.c', 'guess/roles.c', 'guess/salvage.c', 'guess/search.c', 'guess/templates.c',
  'host/host-run.c',
  'host/build/build-directory.c', 'host/build/host-code.c', 'host/build/instrument.c',
  'host/build/link.c', 'host/build/siblings.c',
  'host/cudart/api-copy.c', 'host/cudart/api-device.c', 'host/cudart/api-launch.c',
  'host/cudart/api-memory.c', 'host/cudart/api.c', 'host/cudart/budget.c', 'host/cudart/buffers.c',
  'host/cudart/cuda-errors.c', 'host/cudart/incidents.c', 'host/cudart/merge.c',
  'host/cudart/mirror.c', 'host/cudart/session.c', 'host/cudart/wrapper.c',
  'host/native/as-written.c', 'host/native/generated-main.c',
  'host/process/process.c', 'host/process/sandbox.c',
  'judge/result.c', 'judge/verdict.c',
  'record/detail.c', 'record/handoffs.c', 'record/memory.c', 'record/printing.c',
  'record/recording.c', 'record/steps.c', 'record/view.c',
  'source/dialect.c', 'source/grid-origin.c', 'source/launch-text.c', 'source/outline.c',
  'source/written-launch.c',
)

worker_include = include_directories('.')
# For the code that clang compiles outside meson's own rules.
worker_include_args = [
  '-I', meson.current_source_dir(), '-I', meson.current_source_dir() / '../common',
]
subdir('compile')
subdir('runtime')
subdir('device')
subdir('host/build')

worker_needs = [common_dep, llvm, cudart]
worker_dep = declare_dependency(
  link_with: static_library(
    'worker', worker_sources, cuda_sources, host_resources,
    c_args: compile_args,
    link_with: runtime_library,
    dependencies: worker_needs,
  ),
  include_directories: worker_include,
  dependencies: worker_needs,
)
worker_main = files('main.c')
