# Without a toolkit these are not built, and the tests skip.
if cudart.found()
  programs += [
    # The mock defines every function that the worker calls, so none of the real cudart is linked.
    executable('worker-with-mock-cudart', worker_main, 'mock-cudart.c',
               link_args: '-Wl,--wrap=codegen_ptx', dependencies: worker_dep),
    executable('take-memory', 'take-memory.c', dependencies: cudart),
  ]
  # Were it among `programs`, meson would put it in every test's path, before the real driver.
  shared_library('cuda', 'old-driver.c', soversion: 1, override_options: ['b_sanitize=none'],
                 dependencies: cudart.partial_dependency(compile_args: true))
endif

python_tests += {
  'worker/cuda/mock': files('test_mock.py'),
  'worker/cuda/driver': files('test_driver.py'),
  'worker/cuda/gpu': files('test_gpu.py'),
}
