// An inclusive scan of up to 32 values in one warp's registers.
__global__ void warp_scan(const int *in, int *out, int n)
{
  int lane = threadIdx.x, x = in[lane];
  unsigned mask = 0xffffffffu >> (32 - n);
  for (int d = 1; d < n; d *= 2) {
    int y = __shfl_up_sync(mask, x, d);
    if (lane >= d)
      x += y;
  }
  out[lane] = x;
}
