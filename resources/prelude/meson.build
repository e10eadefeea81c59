# The worker looks for these beside itself, in the build folder as in an install.
prelude_headers = files(
  'cuda.h', 'cuda_runtime.h', 'cuda_runtime_api.h', 'device_launch_parameters.h',
  'upsweep-math.h', 'upsweep-prelude.h', 'upsweep-runtime.h', 'upsweep-threads.h',
  'upsweep-runtime-types.h', 'upsweep-vectors.h',
)
prelude_headers += files(
  'cooperative_groups.h', 'cutil.h', 'cutil_inline.h', 'helper_cuda.h', 'helper_functions.h',
  'helper_string.h', 'helper_timer.h', 'omp.h', 'upsweep-thrust.h', 'wb.h',
)
prelude_copies = []
foreach header : prelude_headers
  prelude_copies += import('fs').copyfile(header)
endforeach
prelude_install_dir = get_option('datadir') / 'upsweep' / 'prelude'
install_data(prelude_headers, install_dir: prelude_install_dir)
subdir('thrust')
