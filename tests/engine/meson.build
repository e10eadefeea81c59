python_tests += {
  'engine/kernels': files('test_kernels.py'),
  'engine/cache': files('test_cache.py'),
  'engine/gallery': files('test_gallery.py'),
  'engine/course-files': files('test_course_files.py'),
  'engine/devices': files('test_devices.py'),
}
