// A wrapper with host pointers in a namespace, a launch a level, and a sibling source file.
#include "common.h"

namespace Course {
namespace Naive {
__global__ void kernStep(int n, int reach, int *to, const int *from)
{
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < n)
    to[k] = from[k] + (k >= reach + FAULT ? from[k - reach] : 0);
}

void scan(int n, int *odata, const int *idata)
{
  int *front, *back;
  cudaMalloc((void **)&front, n * sizeof(int));
  cudaMalloc((void **)&back, n * sizeof(int));
  cudaMemcpy(front, idata, n * sizeof(int), cudaMemcpyHostToDevice);
  dim3 blocks((n + 127) / 128);
  for (int level = 0; level < levels_for(n); level++) {
    kernStep << <blocks, 128 >> > (n, 1 << level, back, front);
    stop_on_error("kernStep");
    std::swap(front, back);
  }
  odata[0] = 0;
  cudaMemcpy(odata + 1, front, (n - 1) * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(front);
  cudaFree(back);
}
}
}
