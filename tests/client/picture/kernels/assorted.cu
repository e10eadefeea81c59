// Small kernels of many shapes, some of them faulty. Choose one with --entry.
__global__ void global_only(const int *in, int *out, int n)
{
  int t = threadIdx.x;
  out[t] = in[t];
  for (int d = 1; d < n; d *= 2) {
    __syncthreads();
    int left = t >= d ? out[t - d] : 0;
    __syncthreads();
    if (t >= d)
      out[t] += left;
  }
}

__global__ void serial(const int *in, int *out, int n)
{
  int sum = 0;
  for (int i = 0; i < n && threadIdx.x == 0; i++) {
    sum += in[i];
    out[i] = sum;
  }
}

__global__ void reverse_square(const int *in, int *out, int n)
{
  int t = threadIdx.x;
  out[n - 1 - t] = in[t] * in[t];
}

__global__ void reduce(const int *in, int *out, int n)
{
  __shared__ int part[64];
  int t = threadIdx.x;
  part[t] = in[t];
  for (int d = n / 2; d > 0; d /= 2) {
    __syncthreads();
    if (t < d)
      part[t] += part[t + d];
  }
  __syncthreads();
  if (t == 0)
    out[0] = part[0];
}

__global__ void racy(const int *in, int *out, int n)
{
  __shared__ int buf[1024];
  int t = threadIdx.x;
  buf[t] = in[t];
  for (int d = 1; d < n; d *= 2) {
    __syncthreads();
    if (t >= d)
      buf[t] += buf[t - d];
  }
  __syncthreads();
  out[t] = buf[t];
}

__global__ void unwritten(const int *in, int *out, int n)
{
  __shared__ int buf[64];
  int t = threadIdx.x;
  if (t < n - 2)
    buf[t] = in[t];
  __syncthreads();
  out[t] = buf[t];
}

__global__ void divergent(const int *in, int *out, int n)
{
  __shared__ int buf[64];
  int t = threadIdx.x;
  buf[t] = in[t];
  if (t < n / 2)
    __syncthreads();
  else
    __syncthreads();
  out[t] = buf[t];
}

__global__ void absent_lanes(const int *in, int *out, int n)
{
  int t = threadIdx.x, x = in[t];
  x += __shfl_down_sync(0x0f, x, 1);
  out[t] = x;
}

__global__ void lockstep(const int *in, int *out, int n)
{
  __shared__ volatile int part[64];
  int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int d = 1; d < n; d *= 2)
    if (t >= d)
      part[t] += part[t - d];
  __syncthreads();
  out[t] = part[t];
}

__global__ void far_away(const int *in, int *out, int n)
{
  __shared__ int buf[64];
  int local[2] = {0, 0};
  unsigned t = threadIdx.x;
  buf[t] = in[t] + local[t % 3];
  __syncthreads();
  out[t] = buf[t] + buf[t - 1];
}

__global__ void idle(const int *in, int *out, int n)
{
}

__global__ void histogram(const int *in, int *out, int n)
{
  __shared__ int bins[4];
  int t = threadIdx.x;
  if (t < 4)
    bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[in[t] % 4], 1);
  __syncthreads();
  out[t] = bins[t % 4];
}

__global__ void past_the_row(const int *in, int *out, int n)
{
  __shared__ int tile[2][4];
  int t = threadIdx.x;
  tile[t / 4][t % 4] = in[t];
  __syncthreads();
  out[t] = tile[t / 4][t % 4 + 1];
}

__global__ void square(const int *in, int *out, int n)
{
  out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
}

__global__ void own_array(const int *in, int *out, int n)
{
  int own[40];
  own[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = own[threadIdx.x];
}

__global__ void rotate(const int *in, int *out, int n)
{
  out[(threadIdx.x + 3) % n] = in[threadIdx.x];
}

__global__ void astray(const int *in, int *out, int n)
{
  int *nowhere = n > 0 ? 0 : out;
  nowhere[threadIdx.x] += 8;
}

// Only its overrun needs more than four columns.
__global__ void late_overrun(const int *in, int n)
{
  __shared__ int half[4];
  half[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  half[threadIdx.x + 4] = half[threadIdx.x];
}
