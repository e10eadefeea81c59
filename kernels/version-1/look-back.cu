// A scan of any length in one launch. Each block publishes its tile's total
// at once, then looks back over earlier tiles, adding their totals until it
// meets one whose whole prefix is known. Right for any n.
enum { NOTHING_YET, TOTAL_READY, PREFIX_READY };

// `counter` and `status` start as zeros.
__global__ void look_back(const int *in, int *out, int n, int *counter,
                          volatile int *status, volatile int *totals,
                          volatile int *prefixes)
{
  extern __shared__ int sums[];
  __shared__ int tile, before;
  int t = threadIdx.x, last = blockDim.x - 1;

  // Blocks start in any order. Numbering them as they start means that
  // none waits for a block that isn't running yet.
  if (t == 0)
    tile = atomicAdd(counter, 1);
  __syncthreads();

  int i = tile * blockDim.x + t;
  sums[t] = i < n ? in[i] : 0;
  for (int stride = 1; stride <= last; stride *= 2) {
    __syncthreads();
    int left = 0;
    if (t >= stride)
      left = sums[t - stride];
    __syncthreads();
    if (t >= stride)
      sums[t] += left;
  }
  __syncthreads();

  if (t == last) {
    totals[tile] = sums[last];
    __threadfence(); // the value must be visible before its flag is
    status[tile] = TOTAL_READY;

    int sum = 0, seen = TOTAL_READY;
    for (int earlier = tile - 1; earlier >= 0 && seen != PREFIX_READY; earlier--) {
      do
        seen = status[earlier];
      while (seen == NOTHING_YET);
      __threadfence();
      sum += seen == PREFIX_READY ? prefixes[earlier] : totals[earlier];
    }

    prefixes[tile] = sum + sums[last];
    __threadfence();
    status[tile] = PREFIX_READY;
    before = sum;
  }
  __syncthreads();

  if (i < n)
    out[i] = before + sums[t];
}
