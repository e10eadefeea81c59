python_tests += {'unit/layers': files('test_layers.py')}
