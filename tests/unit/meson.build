foreach name : ['advice', 'codec', 'expression', 'input', 'setup', 'sweep', 'worker']
  c_tests += {
    'unit/' + name: executable('test-' + name, 'test-@0@.c'.format(name), dependencies: advice_dep),
  }
endforeach
