python_tests += {
  'engine/kernels': files('test_kernels.py'),
  'engine/cache': files('test_cache.py'),
  'engine/devices': files('test_devices.py'),
}
