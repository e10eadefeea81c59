/* Parses bitcode without letting LLVM end the process. */
#include "compile/bitcode.h"

#include <llvm-c/BitReader.h>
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
  LLVMSetIsNewDbgInfoFormat(module, false); /* the C API can only read the old one */
  return module;
}
