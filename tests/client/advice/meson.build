foreach name : ['advice', 'sweep']
  c_tests += {
    'client/advice' / name: executable(
      'test-' + name, 'test-@0@.c'.format(name), dependencies: [client_dep, support_dep],
    ),
  }
endforeach
