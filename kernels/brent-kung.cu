// Brent-Kung: a tree of sums goes up, as in Blelloch's
// scan. On the way down, each finished prefix is added to
// the partial sum after it. Right for n from 1 to 2048.
__global__ void brent_kung(const int *in, int *out, int n)
{
  extern __shared__ int tree[];
  int t = threadIdx.x, stride = 1;

  for (int i = t; i < n; i += blockDim.x)
    tree[i] = in[i];

  for (; 2 * stride <= n; stride *= 2) {
    __syncthreads();
    int right = 2 * stride * (t + 1) - 1;
    if (right < n)
      tree[right] += tree[right - stride];
  }

  for (stride /= 2; stride > 0; stride /= 2) {
    __syncthreads();
    int done = 2 * stride * (t + 1) - 1;
    if (done + stride < n)
      tree[done + stride] += tree[done];
  }
  __syncthreads();

  for (int i = t; i < n; i += blockDim.x)
    out[i] = tree[i];
}
