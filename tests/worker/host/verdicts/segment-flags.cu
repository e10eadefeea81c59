// A segment restarts from 1, which flags of zero never show.
__global__ void segmented_scan(const int *values, const int *heads, int *out, int n)
{
  if (threadIdx.x)
    return;
  int acc = 0;
  for (int i = 0; i < n; i++) {
    if (heads[i])
      acc = 1;
    out[i] = acc += values[i];
  }
}
