/* Reads bitcode alike in every supported LLVM, and without letting LLVM end the process. */
#include "compile/bitcode.h"

#include <llvm-c/BitReader.h>
#include <llvm/Config/llvm-config.h>
#include <stdbool.h>

static void ignore_diagnostic(G_GNUC_UNUSED LLVMDiagnosticInfoRef info, G_GNUC_UNUSED void *data)
{
}

LLVMModuleRef bitcode_read(LLVMContextRef context, GBytes *bitcode, const char *file)
{
  LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL); /* the default one exits */
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
      g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode), file, false);
  LLVMModuleRef module = NULL;
  bool failed = LLVMParseBitcodeInContext2(context, buffer, &module);
  LLVMDisposeMemoryBuffer(buffer);
  if (failed)
    return NULL;
#if LLVM_VERSION_MAJOR < 22
  LLVMSetIsNewDbgInfoFormat(module, false); /* the C API can only read the old one */
#endif
  return module;
}

LLVMValueRef bitcode_case_value(LLVMValueRef instruction, unsigned successor)
{
#if LLVM_VERSION_MAJOR < 22
  return LLVMGetOperand(instruction, 2 * successor);
#else
  return LLVMGetSwitchCaseValue(instruction, successor);
#endif
}
