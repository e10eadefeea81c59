// Layouts of memory and threads that a picture must see through.
#define AT(i) ((i) + (i) / 32)

// The padding is cleared with everything else. For 256 values and 128 threads.
__global__ void cleared_padding(const int *in, int *out, int n)
{
  __shared__ int tree[263];
  int t = threadIdx.x;
  for (int i = t; i < 263; i += 128)
    tree[i] = 0;
  __syncthreads();
  for (int i = t; i < n; i += 128)
    tree[AT(i)] = in[i];
  for (int stride = 1; stride < 256; stride *= 2) {
    __syncthreads();
    int right = 2 * stride * (t + 1) - 1;
    if (right < 256)
      tree[AT(right)] += tree[AT(right - stride)];
  }
  if (t == 0)
    out[0] = tree[AT(255)];
}

__global__ void interleaved(const int *in, int *out, int n)
{
  __shared__ int sums[128];
  int t = threadIdx.x;
  sums[t] = in[t];
  for (int stride = 1; stride < n; stride *= 2) {
    __syncthreads();
    if (t % (2 * stride) == 0)
      sums[t] += sums[t + stride];
  }
  if (t == 0)
    out[0] = sums[0];
}

// For 1024 threads.
__global__ void zeros_first(const int *in, int *out, int n)
{
  __shared__ int sums[2048];
  int t = threadIdx.x, own = 1024 + t;
  sums[t] = 0;
  sums[own] = t < n ? in[t] : 0;
  for (int stride = 1; stride < 1024; stride *= 2) {
    __syncthreads();
    int left = sums[own - stride];
    __syncthreads();
    sums[own] += left;
  }
  if (t < n)
    out[t] = sums[own];
}
