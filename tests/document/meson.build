foreach name : ['document', 'guesses', 'typography']
  c_tests += {
    'document/' + name: executable(
      'test-' + name, 'test-@0@.c'.format(name), dependencies: document_dep,
    ),
  }
endforeach
