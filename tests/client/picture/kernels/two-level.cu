// Inclusive scans in two levels: of warps' totals, and of threads' totals.
__global__ void by_warps(const int *in, int *out, int n)
{
  __shared__ int totals[32];
  int t = threadIdx.x, lane = t % 32, x = in[t];
  for (int d = 1; d < 32; d *= 2) {
    int y = __shfl_up_sync(0xffffffff, x, d);
    if (lane >= d)
      x += y;
  }
  if (lane == 31)
    totals[t / 32] = x;
  __syncthreads();
  for (int warp = 0; warp < t / 32; warp++)
    x += totals[warp];
  out[t] = x;
}

__global__ void by_threads(const int *in, int *out, int n)
{
  __shared__ int totals[32];
  int t = threadIdx.x, own[3], sum = 0;
  for (int i = 0; i < 3; i++)
    own[i] = in[3 * t + i];
  totals[t] = own[0] + own[1] + own[2];
  __syncthreads();
  for (int other = 0; other < t; other++)
    sum += totals[other];
  for (int i = 0; i < 3; i++) {
    sum += own[i];
    out[3 * t + i] = sum;
  }
}
