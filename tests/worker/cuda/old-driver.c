/* A mock libcuda.so.1 that is too old for any cudart of ours, or with MOCK_DRIVER=0 no driver. */
#include <cuda.h>
#include <stdlib.h>

CUresult cuDriverGetVersion(int *driverVersion)
{
  const char *version = getenv("MOCK_DRIVER");
  *driverVersion = version ? (int)strtol(version, NULL, 10) : 11080;
  return CUDA_SUCCESS;
}
