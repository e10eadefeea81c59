if is_variable('window_dep')
  python_tests += {
    'gui/editing': files('test_editing.py'),
    'gui/fallback': files('test_fallback.py'),
    'gui/launcher': files('test_launcher.py'),
    'gui/files': files('test_files.py'),
    'gui/lecture': files('test_lecture.py'),
    'gui/monkey': files('test_monkey.py'),
    'gui/teaching': files('test_teaching.py'),
    'gui/blocks': files('test_blocks.py'),
    'gui/programs': files('test_programs.py'),
    'gui/window': files('test_window.py'),
  }
endif
