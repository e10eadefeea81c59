# The worker looks for these beside itself, in the build folder as in an install.
prelude_headers = files(
  'cuda.h', 'cuda_runtime.h', 'cuda_runtime_api.h', 'device_launch_parameters.h',
  'upsweep-math.h', 'upsweep-prelude.h', 'upsweep-runtime.h', 'upsweep-threads.h',
  'upsweep-runtime-types.h', 'upsweep-vectors.h',
)
prelude_copies = []
foreach header : prelude_headers
  prelude_copies += import('fs').copyfile(header)
endforeach
install_data(prelude_headers, install_dir: get_option('datadir') / 'upsweep' / 'prelude')
