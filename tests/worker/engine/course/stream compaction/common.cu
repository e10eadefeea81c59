#include "common.h"

__global__ void kernShift(int n, int *to, const int *from)
{
  if (threadIdx.x < n)
    to[threadIdx.x] = threadIdx.x ? from[threadIdx.x - 1] : 0;
}

void stop_on_error(const char *what)
{
  if (cudaGetLastError() != cudaSuccess)
    throw std::runtime_error(what);
}
