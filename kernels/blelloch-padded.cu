// Blelloch's scan for any n. Zeros, which change no sum,
// fill the tree up to a power of two.
__global__ void blelloch_padded(const int *in, int *out, int n)
{
  extern __shared__ int tree[];
  int t = threadIdx.x, stride = 1;
  int leaves = 2 * blockDim.x;

  tree[2 * t] = 2 * t < n ? in[2 * t] : 0;
  tree[2 * t + 1] = 2 * t + 1 < n ? in[2 * t + 1] : 0;

  for (int active = leaves / 2; active > 0; active /= 2) {
    __syncthreads();
    int right = stride * (2 * t + 2) - 1;
    if (t < active)
      tree[right] += tree[right - stride];
    stride *= 2;
  }

  if (t == 0)
    tree[leaves - 1] = 0;

  for (int active = 1; active < leaves; active *= 2) {
    stride /= 2;
    __syncthreads();
    if (t < active) {
      int right = stride * (2 * t + 2) - 1;
      int carried = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += carried;
    }
  }
  __syncthreads();

  if (2 * t < n)
    out[2 * t] = tree[2 * t];
  if (2 * t + 1 < n)
    out[2 * t + 1] = tree[2 * t + 1];
}
