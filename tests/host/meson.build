python_tests += {
  'host/as-written': files('test_as_written.py'),
  'host/cases': files('test_cases.py'),
  'host/detours': files('test_detours.py'),
  'host/examples': files('test_examples.py'),
  'host/faults': files('test_faults.py'),
  'host/functions': files('test_functions.py'),
  'host/runtime': files('test_runtime.py'),
  'host/safety': files('test_safety.py'),
}

c_tests += {
  'host/permission': executable('test-permission', 'test-permission.c', dependencies: worker_dep),
}
