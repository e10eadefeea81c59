# These need no clang: they call the worker's functions on data that they build themselves.
fixtures = static_library('worker-fixtures', 'fixtures.c', dependencies: worker_dep)
foreach name : [
  'arguments', 'budget', 'candidates', 'fold', 'headers', 'launches', 'names', 'obstacle',
  'ordering', 'plans', 'scan-buffers', 'summary',
]
  c_tests += {
    'worker/unit' / name: executable(
      'test-' + name, 'test-@0@.c'.format(name),
      link_with: fixtures, dependencies: [worker_dep, support_dep], build_rpath: llvm_rpath,
    ),
  }
endforeach
