// An online judge's entry, with device pointers, the old shuffle and %laneid.
#include <cuda_runtime.h>

__device__ __forceinline__ unsigned lane_id()
{
  unsigned lane;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__global__ void warp_kernel(const float *input, float *output, int N)
{
  float sum = lane_id() < N ? input[lane_id()] : 0;
  for (int step = 1; step < 32; step <<= 1) {
    float left = __shfl_up(sum, step);
    if (FAULT || lane_id() >= step)
      sum += left;
  }
  if (lane_id() < N)
    output[lane_id()] = sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
  warp_kernel<<<1, 32>>>(input, output, N);
  cudaDeviceSynchronize();
}
