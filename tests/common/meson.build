foreach name : ['codec', 'expression', 'input', 'refusal', 'saved-setup', 'setup', 'typography']
  c_tests += {
    'common' / name: executable(
      'test-' + name, 'test-@0@.c'.format(name), dependencies: [common_dep, support_dep],
    ),
  }
endforeach
