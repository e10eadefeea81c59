/* Stands in for cuda.c in a build without cudart. */
#include "device/device.h"

#include "base/error.h"

Device *device_open_cuda(GError **error)
{
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_DEVICE, "built without the CUDA toolkit");
  return NULL;
}

const char *device_cuda_version(void)
{
  return NULL;
}
