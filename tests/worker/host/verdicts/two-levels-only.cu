// Correct up to 256 * 1024 values, whose totals fill the one block of tops.
__device__ float across(float *s, float v, int m)
{
  int t = threadIdx.x;
  s[t] = v;
  __syncthreads();
  for (int h = 1; h < m; h *= 2) {
    float u = t >= h ? s[t - h] : 0;
    __syncthreads();
    s[t] += u;
    __syncthreads();
  }
  return s[t];
}

__global__ void tiles(const float *x, float *y, float *top, int n)
{
  __shared__ float s[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  float v = across(s, i < n ? x[i] : 0, 256);
  if (i < n)
    y[i] = v;
  if (threadIdx.x == 255)
    top[blockIdx.x] = v;
}

__global__ void tops(float *top, int g)
{
  __shared__ float s[1024];
  int t = threadIdx.x;
  float v = across(s, t < g ? top[t] : 0, 1024);
  if (t < g)
    top[t] = v;
}

__global__ void lift(float *y, const float *top, int n)
{
  int i = blockIdx.x * 256 + threadIdx.x;
  if (blockIdx.x && i < n)
    y[i] += top[blockIdx.x - 1];
}

void solve(const float *x, float *y, int n)
{
  int g = (n + 255) / 256;
  float *top;
  cudaMalloc(&top, 4 * g);
  tiles<<<g, 256>>>(x, y, top, n);
  tops<<<1, 1024>>>(top, g);
  lift<<<g, 256>>>(y, top, n);
  cudaFree(top);
}
