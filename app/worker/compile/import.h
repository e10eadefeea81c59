/* Turns the kernels of an unoptimised LLVM module into a program's operations. */
#pragma once

#include "compile/program.h"

#include <llvm-c/Core.h>

/* A kernel that uses something unsupported gets a refusal; the others can still run. */
void import_kernels(Program *program, LLVMModuleRef module, const Source *source);
