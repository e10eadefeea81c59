fs = import('fs')

# cudart is linked statically, so the worker starts on a machine with no toolkit and no driver.
cuda_root = run_command('sh', '-c', 'echo "${CUDA_PATH:-/usr/local/cuda}"', check: true).stdout().strip()
cudart = dependency('', required: false)
if not get_option('cuda').disabled() and fs.is_file(cuda_root / 'include/cuda_runtime_api.h')
  cuda_args = ['-isystem', cuda_root / 'include']
  cudart_static = cc.find_library('cudart_static', dirs: [cuda_root / 'lib64', cuda_root / 'lib'],
                                  static: true, required: false)
  cudart_version = cc.get_define('CUDART_VERSION', prefix: '#include <cuda_runtime_api.h>',
                                 args: cuda_args)
  if cudart_static.found() and cudart_version.to_int() >= 12000
    cudart = declare_dependency(
      compile_args: cuda_args,
      dependencies: [cudart_static, dependency('threads'), cc.find_library('dl'),
                     cc.find_library('rt')],
    )
  endif
endif
if get_option('cuda').enabled() and not cudart.found()
  error('No CUDA toolkit of version 12.0 or later is in ' + cuda_root + ': set CUDA_PATH.')
endif
summary('cuda device', cudart.found(), bool_yn: true)

cuda_sources = files('cuda-absent.c')
if cudart.found()
  runtime_bitcode = custom_target(
    input: 'runtime-gpu.c', output: 'runtime-gpu.bc', depfile: 'runtime-gpu.d',
    command: [
      clang, '--target=nvptx64-nvidia-cuda', '-march=sm_70', '--cuda-path=/nonexistent',
      '--cuda-feature=+ptx70', '-nogpulib', '-ffreestanding', '-ffp-contract=off',
      '-fno-math-errno', '-fno-strict-aliasing', '-O2', '-I', meson.project_source_root() / 'app',
      '-emit-llvm', '-c', '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
  cuda_sources = [
    'cuda.c', 'cuda-start.c',
    gnome.compile_resources('runtime-resources', 'runtime.gresource.xml', c_name: 'runtime',
                            dependencies: runtime_bitcode),
  ]
endif

device_dep = declare_dependency(
  link_whole: static_library(
    'device',
    'cpu.c', 'cuda-trouble.c', 'runtime-math.c', 'runtime-memory.c', 'runtime-values.c',
    cuda_sources,
    c_args: ['-ffp-contract=off', '-fno-strict-aliasing'],
    dependencies: [compile_dep, cudart],
  ),
  dependencies: [compile_dep, cudart],
)
