// Kogge-Stone: in each round every element adds the one `stride` places
// to its left. It needs the fewest rounds, and makes the most additions.
// Right for n from 1 to 1024.
__global__ void kogge_stone(const int *in, int *out, int n)
{
  extern __shared__ int sums[];
  int t = threadIdx.x;

  sums[t] = in[t];

  for (int stride = 1; stride < n; stride *= 2) {
    __syncthreads();
    int left = 0;
    if (t >= stride)
      left = sums[t - stride];
    // With one buffer, all must have read before anyone writes.
    __syncthreads();
    if (t >= stride)
      sums[t] += left;
  }

  __syncthreads();
  out[t] = sums[t];
}
