python_tests += {
  'generated/verdicts': files('test_generated.py'),
}
