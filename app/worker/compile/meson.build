# Only LLVM's C API is used. Meson's own finder would want a C++ compiler all the same.
# Version 21 dropped one form of debug information before its C API could read the other.
llvm_range = ['>= 19', '< 23']
llvm_left_out = '21'

llvm_config_names = [get_option('llvm_config')]
if get_option('llvm_config') == ''
  llvm_config_names = ['llvm-config-19', 'llvm-config-20', 'llvm-config-22', 'llvm-config']
endif

# Bitcode is only read by the LLVM that wrote it, so the first with a clang of its own is taken.
llvm = dependency('', required: false)
foreach name : llvm_config_names
  llvm_config = find_program(name, version: llvm_range, required: false)
  if not llvm_config.found()
    continue
  endif
  facts = run_command(llvm_config, '--version', '--includedir', '--libdir', '--bindir', '--libs',
                      check: false).stdout().strip().split('\n')
  llvm_major = facts[0].split('.')[0]
  if llvm_major == llvm_left_out or facts.length() < 5
    continue
  endif
  clang = find_program(facts[3] / 'clang', required: false)
  if (clang.found() and import('fs').is_file(facts[1] / 'llvm-c/Core.h') and
      import('fs').is_file(facts[1] / 'clang-c/Index.h') and
      run_command(clang, '-dumpversion', check: false).stdout().startswith(llvm_major + '.'))
    # Debian's LLVM is where the loader looks anyway, and a package may have no search path.
    llvm_rpath = facts[2].startswith('/usr/lib') ? '' : facts[2]
    llvm = declare_dependency(
      compile_args: ['-isystem', facts[1]],
      link_args: ['-L' + facts[2], facts[4].split(),
                  llvm_rpath == '' ? [] : '-Wl,-rpath,' + llvm_rpath],
    )
    libclang = facts[2] / 'libclang.so'
    summary('LLVM and clang', facts[0])
    break
  endif
endforeach
if not llvm.found()
  error('LLVM 19, 20 or 22 is needed, with its headers, clang and libclang: on Debian,',
        'llvm-19-dev, clang-19 and libclang-19-dev. Tried ' + ', '.join(llvm_config_names) +
        '; -Dllvm_config names another.')
endif

# An installed worker finds the prelude by a relative path, so the tree can be moved.
libexec_to_prelude = prelude_install_dir
foreach level : worker_install_dir.split('/')
  libexec_to_prelude = '..' / libexec_to_prelude
endforeach

# libclang is loaded when it is needed, by the name that the linker would have recorded.
libclang_headers = run_command('objdump', '-p', libclang, check: true).stdout()
libclang_name = libclang_headers.split('SONAME')[1].split()[0]

compile_args = [
  '-DLIBCLANG_NAME="@0@"'.format(libclang_name),
  '-DCLANG_OF_BUILD="@0@"'.format(clang.full_path()),
  '-DLIBEXEC_TO_PRELUDE="@0@"'.format(libexec_to_prelude),
]
