if is_variable('window_dep')
  python_tests += {'gui/window': files('test_window.py')}
endif
