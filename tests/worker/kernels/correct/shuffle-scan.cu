// run: -n 96 --block n
// result: proved
__device__ int scan_warp(int value)
{
  for (int offset = 1; offset < warpSize; offset *= 2) {
    int left = __shfl_up_sync(0xffffffff, value, offset);
    if (threadIdx.x % warpSize >= offset)
      value += left;
  }
  return value;
}

__global__ void scan(const int *in, int *out)
{
  __shared__ int totals[32];
  int t = threadIdx.x, warp = t / 32;
  int own = in[t], sum = scan_warp(own);
  if (t % 32 == 31)
    totals[warp] = sum;
  __syncthreads();
  if (warp == 0)
    totals[t] = scan_warp(t < blockDim.x / 32 ? totals[t] : 0);
  __syncthreads();
  out[t] = sum - own + (warp ? totals[warp - 1] : 0);
}
// says: Right for every input
