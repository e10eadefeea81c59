// Scans whose block is made for far more values than it is given, and other common habits.
#define THREADS 128

// Two cells a thread, padded with zeros. CELLS may be too few, and all may clear the root.
#ifndef CELLS
#define CELLS (2 * THREADS)
#endif
#ifndef CLEARS
#define CLEARS(t) ((t) == 0)
#endif
__global__ void sweeps(const int *in, int *out, int n)
{
  __shared__ int tree[CELLS];
  int t = threadIdx.x;
  for (int i = t; i < 2 * THREADS; i += THREADS)
    tree[i] = i < n ? in[i] : 0;
  for (int stride = 1; stride <= THREADS; stride *= 2) {
    __syncthreads();
    int right = stride * (2 * t + 2) - 1;
    if (right < 2 * THREADS)
      tree[right] += tree[right - stride];
  }
  __syncthreads();
  if (CLEARS(t))
    tree[2 * THREADS - 1] = 0;
  for (int stride = THREADS; stride > 0; stride /= 2) {
    __syncthreads();
    int right = stride * (2 * t + 2) - 1;
    if (right < 2 * THREADS) {
      int carried = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += carried;
    }
  }
  __syncthreads();
  for (int i = t; i < n; i += THREADS)
    out[i] = tree[i];
}

// Every thread loads, whether or not there is a value for it.
__global__ void unguarded(const int *in, int *out, int n)
{
  __shared__ int sums[THREADS];
  int t = threadIdx.x;
  sums[t] = in[t];
  for (int stride = 1; stride < THREADS; stride *= 2) {
    __syncthreads();
    int sum = t >= stride ? sums[t] + sums[t - stride] : sums[t];
    __syncthreads();
    sums[t] = sum;
  }
  out[t] = sums[t];
}

// The threads past n leave at once, and the block's total is saved before its results.
__global__ void leaving(const int *in, int *out, int n)
{
  __shared__ int sums[THREADS];
  __shared__ int total;
  int t = threadIdx.x;
  if (t >= n)
    return;
  sums[t] = in[t];
  for (int stride = 1; stride < n; stride *= 2) {
    __syncthreads();
    int left = t >= stride ? sums[t - stride] : 0;
    __syncthreads();
    sums[t] += left;
  }
  __syncthreads();
  if (t == 0)
    total = sums[n - 1];
  out[t] = sums[t];
}

// No barrier between the load and the first level.
__global__ void hasty(const int *in, int *out, int n)
{
  __shared__ int tree[THREADS];
  int t = threadIdx.x;
  tree[t] = in[t];
  for (int stride = 1; stride < n; stride *= 2) {
    int right = stride * (2 * t + 2) - 1;
    if (right < n)
      tree[right] += tree[right - stride];
    __syncthreads();
  }
  out[t] = tree[t];
}

// No barrier at all.
__global__ void pushing(int *cells, int n)
{
  for (int stride = 1; threadIdx.x + stride < n; stride *= 2)
    cells[threadIdx.x + stride] += cells[threadIdx.x];
}

// Each thread scans three cells; their totals are scanned further along the same array.
__global__ void one_array(const int *in, int *out, int n)
{
  __shared__ int cells[THREADS];
  int t = threadIdx.x;
  for (int i = 3 * t; i < 3 * t + 3; i++)
    cells[i] = in[i] + (i > 3 * t ? cells[i - 1] : 0);
  cells[n + t] = cells[3 * t + 2];
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    int sum = t >= stride ? cells[n + t] + cells[n + t - stride] : 0;
    __syncthreads();
    if (t >= stride)
      cells[n + t] = sum;
  }
  __syncthreads();
  for (int i = 3 * t; t > 0 && i < 3 * t + 3; i++)
    cells[i] += cells[n + t - 1];
  __syncthreads();
  for (int i = 3 * t; i < 3 * t + 3; i++)
    out[i] = cells[i];
}

// Each level copies one buffer to the other, and then adds to the copy.
__global__ void copy_then_add(const int *in, int *out, int n)
{
#ifdef TWO_ARRAYS
  __shared__ int one[THREADS], other[THREADS];
#else
  __shared__ int both[2 * THREADS];
  int *one = both, *other = both + THREADS;
#endif
  int t = threadIdx.x, *from = one, *to = other;
  from[t] = t < n ? in[t] : 0;
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    to[t] = from[t];
    if (t >= stride)
      to[t] += from[t - stride];
    int *written = to;
    to = from;
    from = written;
  }
  __syncthreads();
  if (t < n)
    out[t] = from[t];
}

__global__ void level(const int *from, int *to, int n, int stride)
{
  int i = threadIdx.x;
  if (i < n)
    to[i] = i >= stride ? from[i - stride] + from[i] : from[i];
}

__global__ void shift(const int *from, int *to, int n)
{
  if (threadIdx.x < n)
    to[threadIdx.x] = threadIdx.x ? from[threadIdx.x - 1] : 0;
}

// A launch of a whole block for each level, and the host copies each level back.
void copying_back(int *data, int n)
{
  int *from, *to;
  cudaMalloc(&from, n * sizeof(int));
  cudaMalloc(&to, n * sizeof(int));
  cudaMemcpy(from, data, n * sizeof(int), cudaMemcpyHostToDevice);
  for (int stride = 1; stride < n; stride *= 2) {
    level<<<1, THREADS>>>(from, to, n, stride);
    cudaMemcpy(from, to, n * sizeof(int), cudaMemcpyDeviceToDevice);
  }
  shift<<<1, THREADS>>>(from, to, n);
  cudaMemcpy(data, to, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(from);
  cudaFree(to);
}
