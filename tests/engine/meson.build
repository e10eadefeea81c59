python_tests += {
  'engine/kernels': files('test_kernels.py'),
  'engine/devices': files('test_devices.py'),
}
