// A warp's 32 lanes pass values between registers, with no
// barrier. Each warp scans its own part. Then the first
// warp scans the warps' totals. Right for n up to 1024.
__device__ int scan_warp(int value, int lanes)
{
  unsigned mask = lanes < 32 ? (1u << lanes) - 1 : 0xffffffff;
  int lane = threadIdx.x % 32;
  for (int stride = 1; stride < lanes; stride *= 2) {
    int left = __shfl_up_sync(mask, value, stride);
    if (lane >= stride)
      value += left;
  }
  return value;
}

__global__ void warp_shuffle(const int *in, int *out, int n)
{
  __shared__ int totals[32];
  int t = threadIdx.x, warp = t / 32, warps = (n + 31) / 32;

  int sum = scan_warp(in[t], min(32, n - 32 * warp));

  if (warps > 1) {
    if (t % 32 == 31 || t == n - 1)
      totals[warp] = sum;
    __syncthreads();
    if (t < warps)
      totals[t] = scan_warp(totals[t], warps);
    __syncthreads();
    if (warp > 0)
      sum += totals[warp - 1];
  }
  out[t] = sum;
}
