// Sklansky: divide and conquer. In each round the last sum
// of every left half is added to all of the right half
// beside it. Right for n from 1 to 2048.
__global__ void sklansky(const int *in, int *out, int n)
{
  extern __shared__ int sums[];
  int t = threadIdx.x;

  for (int i = t; i < n; i += blockDim.x)
    sums[i] = in[i];

  for (int half = 1; half < n; half *= 2) {
    __syncthreads();
    int last_left = t / half * 2 * half + half - 1;
    int target = last_left + 1 + t % half;
    if (target < n)
      sums[target] += sums[last_left];
  }
  __syncthreads();

  for (int i = t; i < n; i += blockDim.x)
    out[i] = sums[i];
}
