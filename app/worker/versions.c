/* Asks the libraries that are really loaded for their versions. */
#include "versions.h"

#include "compile/clang.h"
#include "device/device.h"

#include <llvm-c/Core.h>
#include <stdio.h>

void versions_print(void)
{
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  LLVMGetVersion(&major, &minor, &patch);
  g_autoptr(GError) error = NULL;
  g_autofree char *clang = clang_find(&error);
  printf("LLVM %u.%u.%u", major, minor, patch);
  if (clang)
    printf(", with %s\n", clang);
  else
    printf(". %s\n", error->message);

  if (device_cuda_version())
    printf("CUDA runtime %s\n", device_cuda_version());
  else
    puts("CUDA is not in this build, so kernels run on the CPU only");
}
