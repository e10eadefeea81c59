# The stub goes into users' programs, so it is built apart from this project's flags and sanitizers.
stub_objects = []
foreach name : ['stub', 'extents', 'probe']
  stub_objects += custom_target(
    input: 'stub' / name + '.c', output: name + '.o', depfile: name + '.d',
    command: [
      clang, '-std=gnu17', '-D_GNU_SOURCE', '-O2', '-fPIC', '-fno-builtin', '-Wall', '-Werror',
      '-I', meson.project_source_root() / 'app', '-c', '-MD', '-MF', '@DEPFILE@', '@INPUT@',
      '-o', '@OUTPUT@',
    ],
  )
endforeach

# Never linked: this gives the stub the project's warnings, and a place among the linted files.
static_library('stub-lint', 'stub/stub.c', 'stub/extents.c', 'stub/probe.c',
               include_directories: app_include)

host_dep = declare_dependency(
  link_with: static_library(
    'host',
    'api.c', 'api-copy.c', 'api-device.c', 'api-launch.c', 'api-memory.c', 'as-written.c',
    'buffers.c', 'cuda-errors.c', 'host-code.c', 'host-run.c', 'hurry.c', 'incidents.c',
    'instrument.c', 'link.c', 'made-main.c', 'merge.c', 'mirror.c', 'process.c', 'sandbox.c',
    'session.c', 'siblings.c', 'workshop.c', 'wrapper.c',
    gnome.compile_resources('host-resources', 'host.gresource.xml', c_name: 'host',
                            dependencies: stub_objects),
    dependencies: engine_dep,
  ),
  dependencies: engine_dep,
)
