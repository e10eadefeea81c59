python_tests += {
  'cli/bad-input': files('test_bad_input.py'),
  'cli/check': files('test_check.py'),
  'cli/data': files('test_data.py'),
  'cli/docs': files('test_docs.py'),
  'cli/files': files('test_files.py'),
  'cli/headers': files('test_headers.py'),
  'cli/mutants': files('test_mutants.py'),
  'cli/native': files('test_native.py'),
  'cli/saving': files('test_saving.py'),
  'cli/sweep': files('test_sweep.py'),
  'cli/versions': files('test_versions.py'),
  'cli/worker': files('test_worker.py'),
}
