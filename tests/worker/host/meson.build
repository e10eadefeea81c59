python_tests += {
  'worker/host/as-written': files('test_as_written.py'),
  'worker/host/cases': files('test_cases.py'),
  'worker/host/examples': files('test_examples.py'),
  'worker/host/faults': files('test_faults.py'),
  'worker/host/functions': files('test_functions.py'),
  'worker/host/guessing': files('test_guessing.py'),
  'worker/host/plans': files('test_plans.py'),
  'worker/host/runtime': files('test_runtime.py'),
  'worker/host/safety': files('test_safety.py'),
  'worker/host/verdicts': files('test_verdicts.py'),
}
