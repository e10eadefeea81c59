python_tests += {'engine/causes': files('test_causes.py')}
