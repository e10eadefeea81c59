// A wrapper that is finished by a kernel that lives in the sibling source file.
#include "common.h"

__global__ void kernSum(int n, int *to, const int *from)
{
  to[threadIdx.x] = 0;
  for (int i = FAULT; i <= threadIdx.x; i++)
    to[threadIdx.x] += from[i];
}

void scan(int n, int *odata, const int *idata)
{
  int *cells, *sums;
  cudaMalloc(&cells, n * sizeof(int));
  cudaMalloc(&sums, n * sizeof(int));
  cudaMemcpy(cells, idata, n * sizeof(int), cudaMemcpyHostToDevice);
  kernSum<<<1, n>>>(n, sums, cells);
  kernShift<<<1, n>>>(n, cells, sums);
  cudaMemcpy(odata, cells, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(cells);
  cudaFree(sums);
}
