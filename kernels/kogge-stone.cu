// Kogge-Stone: each round adds the element `stride` places
// to the left. It has the fewest rounds, and the most
// additions. Right for n from 1 to 1024.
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
    // All threads must read before any of them writes.
    __syncthreads();
    if (t >= stride)
      sums[t] += left;
  }

  __syncthreads();
  out[t] = sums[t];
}
