foreach name : ['document', 'full-disk', 'guesses', 'line-diff']
  c_tests += {
    'client/document' / name: executable(
      'test-' + name, 'test-@0@.c'.format(name), dependencies: [client_dep, support_dep],
    ),
  }
endforeach
