// The launch is written for HIP, and gives too little shared memory.
#include <hip/hip_runtime.h>

__global__ void scan_tile(const int *x, int *y, int n)
{
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = t < n ? x[t] : 0;
  for (int h = 1; h < blockDim.x; h *= 2) {
    __syncthreads();
    int u = t >= h ? s[t - h] : 0;
    __syncthreads();
    s[t] += u;
  }
  if (t < n)
    y[t] = s[t];
}

void solve(const int *x, int *y, int n)
{
  hipLaunchKernelGGL(scan_tile, dim3(1), dim3(64), 32 * sizeof(int), 0, x, y, n);
  hipDeviceSynchronize();
}
