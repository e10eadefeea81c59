// In the manner of newer tutorials: tiles pass a running total on, through libcu++ or inline PTX.
#include <cuda/atomic>
#include <cuda/cmath>
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__device__ int peek(const int *flag)
{
  int value;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
  return value;
}

template <int TILE>
__global__ void chained(const float *in, float *out, float *totals, int *flags, int n)
{
  __shared__ float before;
  auto tile = cg::tiled_partition<TILE>(cg::this_thread_block());
  int i = blockIdx.x * TILE + threadIdx.x;
  float sum = cg::inclusive_scan(tile, i < n ? in[i] : 0.0f);
  if (threadIdx.x == TILE - 1) {
    while (blockIdx.x && !peek(&flags[blockIdx.x - 1])) {
    }
    before = blockIdx.x ? totals[blockIdx.x - 1] : 0;
    totals[blockIdx.x] = before + sum;
    cuda::atomic_ref<int, cuda::thread_scope_device>(flags[blockIdx.x])
        .store(1, FAULT ? cuda::memory_order_relaxed : cuda::memory_order_release);
  }
  __syncthreads();
  if (i < n)
    out[i] = before + sum;
}

extern "C" void solve(const float *input, float *output, int n)
{
  int tiles = cuda::ceil_div(n, 4), *flags;
  float *totals;
  cudaMalloc(&totals, tiles * sizeof(float));
  cudaMalloc(&flags, tiles * sizeof(int));
  cudaMemset(flags, 0, tiles * sizeof(int));
  chained<4><<<tiles, 4>>>(input, output, totals, flags, n);
  cudaFree(totals);
  cudaFree(flags);
}
