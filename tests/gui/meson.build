if is_variable('window_dep')
  python_tests += {
    'gui/programs': files('test_programs.py'),
    'gui/window': files('test_window.py'),
  }
endif
