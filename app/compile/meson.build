# Only LLVM's C API is used. Meson's own finder would want a C++ compiler all the same.
llvm_config = find_program('llvm-config-19', 'llvm-config-20', 'llvm-config', version: '>= 19')
llvm_facts = run_command(llvm_config, '--includedir', '--libdir', '--bindir', '--libs',
                         check: true).stdout().split()
llvm = declare_dependency(
  compile_args: ['-isystem', llvm_facts[0]],
  link_args: ['-L' + llvm_facts[1], llvm_facts[3]],
)

# Bitcode is only read by the LLVM that wrote it, so this must be the matching clang.
clang = find_program(llvm_facts[2] / 'clang')

compile_dep = declare_dependency(
  link_with: static_library(
    'compile',
    'analyse.c', 'bitcode.c', 'cache.c', 'clang.c', 'codegen.c', 'debug-info.c', 'dialect.c', 'outline.c', 'salvage.c', 'emit-arithmetic.c', 'emit-support.c',
    'emit.c', 'import-call.c', 'import-function.c', 'import-memory.c', 'import-transfer.c',
    'import-values.c', 'import.c', 'program.c',
    dependencies: [llvm, setup_dep],
  ),
  dependencies: [llvm, setup_dep],
)
