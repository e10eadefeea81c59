/* Reads what clang made, for the device's side or the host's. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>

/* The context owns the module, whose debug information debug-info.h can read. NULL if the bytes
 * are no bitcode for this LLVM. */
LLVMModuleRef bitcode_read(LLVMContextRef context, GBytes *bitcode, const char *file);

/* The constant for which a switch goes to that successor, from 1; successor 0 is the default. */
LLVMValueRef bitcode_case_value(LLVMValueRef instruction, unsigned successor);
