foreach name : ['document', 'full-disk', 'guesses', 'saved-setup', 'typography']
  c_tests += {
    'document/' + name: executable(
      'test-' + name, 'test-@0@.c'.format(name), dependencies: document_dep,
    ),
  }
endforeach
