# All of thrust's headers are the same stand-in.
foreach name : [
  'copy', 'device_free', 'device_malloc', 'device_ptr', 'device_vector', 'execution_policy',
  'functional', 'host_vector', 'scan',
]
  prelude_copies += custom_target(
    input: 'forward.h', output: name + '.h', command: ['cp', '@INPUT@', '@OUTPUT@'],
    install: true, install_dir: get_option('datadir') / 'upsweep' / 'prelude' / 'thrust',
  )
endforeach
