# An installed upsweep finds its worker by a relative path, so the tree can be moved.
bin_to_libexec = worker_install_dir
foreach level : get_option('bindir').split('/')
  bin_to_libexec = '..' / bin_to_libexec
endforeach

# The client's side, and the protocol.
worker_dep = declare_dependency(
  link_with: static_library(
    'worker',
    'client.c', 'pool.c', 'protocol.c',
    c_args: '-DBIN_TO_LIBEXEC="@0@"'.format(bin_to_libexec),
    dependencies: setup_dep,
  ),
  dependencies: setup_dep,
)
