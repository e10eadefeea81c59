foreach name : ['colours', 'lesson', 'question', 'secrets']
  c_tests += {
    'teach/' + name: executable(
      'test-' + name, 'test-@0@.c'.format(name), dependencies: [picture_runs, lesson_dep],
    ),
  }
endforeach
python_tests += {'teach/lesson-command': files('test_lesson_command.py')}
