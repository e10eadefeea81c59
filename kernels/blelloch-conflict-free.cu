// Shared memory has 32 banks, and a warp's accesses to one
// bank take turns. The tree's strides are powers of two,
// so they hit few banks. A gap after every 32 cells
// spreads them out again. Right for n from 1 to 2048.
__device__ int spread(int i)
{
  return i + (i >> 5) + (i >> 10);
}

__global__ void blelloch_conflict_free(const int *in, int *out, int n)
{
  extern __shared__ int tree[];
  int t = threadIdx.x, stride = 1;
  int leaves = 2 * blockDim.x;

  // Neighbouring threads take neighbouring cells.
  for (int i = t; i < leaves; i += blockDim.x)
    tree[spread(i)] = i < n ? in[i] : 0;

  for (int active = leaves / 2; active > 0; active /= 2) {
    __syncthreads();
    int right = stride * (2 * t + 2) - 1;
    if (t < active)
      tree[spread(right)] += tree[spread(right - stride)];
    stride *= 2;
  }

  if (t == 0)
    tree[spread(leaves - 1)] = 0;

  for (int active = 1; active < leaves; active *= 2) {
    stride /= 2;
    __syncthreads();
    if (t < active) {
      int right = stride * (2 * t + 2) - 1;
      int carried = tree[spread(right - stride)];
      tree[spread(right - stride)] = tree[spread(right)];
      tree[spread(right)] += carried;
    }
  }
  __syncthreads();

  for (int i = t; i < n; i += blockDim.x)
    out[i] = tree[spread(i)];
}
