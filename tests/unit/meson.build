foreach name : ['expression']
  c_tests += {
    'unit/' + name: executable('test-' + name, 'test-@0@.c'.format(name), dependencies: setup_dep),
  }
endforeach
