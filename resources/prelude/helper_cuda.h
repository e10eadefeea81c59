/* Stands in for the CUDA samples' header of this name. */
#pragma once

#include "helper_functions.h"

inline const char *_cudaGetErrorEnum(cudaError_t error)
{
  return cudaGetErrorName(error);
}

inline void __upsweep_exit_on(cudaError_t error, const char *what, int line)
{
  if (error == cudaSuccess)
    return;
  fprintf(stderr, "CUDA error on line %d, in %s: %s\n", line, what, cudaGetErrorString(error));
  exit(EXIT_FAILURE);
}

#define checkCudaErrors(call) __upsweep_exit_on((call), #call, __LINE__)
#define getLastCudaError(what) __upsweep_exit_on(cudaGetLastError(), what, __LINE__)

inline int findCudaDevice(int, const char **)
{
  return 0;
}
inline int gpuGetMaxGflopsDeviceId()
{
  return 0;
}
