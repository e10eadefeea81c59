foreach name : ['codec', 'expression', 'input', 'setup']
  c_tests += {
    'unit/' + name: executable('test-' + name, 'test-@0@.c'.format(name), dependencies: advice_dep),
  }
endforeach
