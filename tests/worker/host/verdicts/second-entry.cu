// fast_prefix reads the total with no barrier before it. scan_simple is correct.
__global__ void simple_k(const int *a, int *b, int n)
{
  __shared__ int tile[256];
  int t = threadIdx.x;
  tile[t] = t < n ? a[t] : 0;
  for (int h = 1; h < 256; h += h) {
    __syncthreads();
    int v = t >= h ? tile[t - h] : 0;
    __syncthreads();
    tile[t] += v;
  }
  if (t < n)
    b[t] = tile[t];
}

__global__ void fast_k(const int *a, int *b, int *total, int n)
{
  __shared__ int tile[256];
  int t = threadIdx.x;
  tile[t] = t < n ? a[t] : 0;
  for (int h = 1; h < 256; h += h) {
    __syncthreads();
    int v = t >= h ? tile[t - h] : 0;
    __syncthreads();
    tile[t] += v;
  }
  if (t == 0)
    *total = tile[255];
  if (t < n)
    b[t] = tile[t];
}

void scan_simple(const int *a, int *b, int n)
{
  simple_k<<<1, 256>>>(a, b, n);
}

void fast_prefix(const int *a, int *b, int n)
{
  int *s;
  cudaMalloc(&s, 4);
  fast_k<<<1, 256>>>(a, b, s, n);
  cudaFree(s);
}
