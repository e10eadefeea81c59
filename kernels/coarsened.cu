// Each thread scans four elements alone, with no barrier.
// Only the threads' totals go through the parallel scan.
// Right for n from 1 to 4096.
#define EACH 4

__global__ void coarsened(const int *in, int *out, int n)
{
  extern __shared__ int sums[];
  int t = threadIdx.x;
  int first = EACH * t, last = min(first + EACH, n) - 1;

  for (int i = t; i < n; i += blockDim.x)
    sums[i] = in[i];
  __syncthreads();

  for (int i = first + 1; i <= last; i++)
    sums[i] += sums[i - 1];

  // A thread's total is in its last cell: scan those.
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    int left = 0;
    if (t >= stride)
      left = sums[EACH * (t - stride + 1) - 1];
    __syncthreads();
    if (t >= stride)
      sums[last] += left;
  }
  __syncthreads();

  // Add the earlier threads' sum to the other cells.
  for (int i = first; t > 0 && i < last; i++)
    sums[i] += sums[first - 1];
  __syncthreads();

  for (int i = t; i < n; i += blockDim.x)
    out[i] = sums[i];
}
