// Correct with THREADS threads, and with no fewer.
#define THREADS 128

__global__ void scan(const int *in, int *out, int n)
{
  __shared__ int per_warp[THREADS / 32];
  int i = blockIdx.x * THREADS + threadIdx.x, lane = threadIdx.x % 32, w = threadIdx.x / 32;
  int v = i < n ? in[i] : 0;
  for (int h = 1; h < 32; h *= 2) {
    int u = __shfl_up_sync(~0u, v, h);
    if (lane >= h)
      v += u;
  }
  if (lane == 31)
    per_warp[w] = v;
  __syncthreads();
  for (int k = 0; k < THREADS / 32; k++) {
    int s = per_warp[k];
    if (k < w)
      v += s;
  }
  if (i < n)
    out[i] = v;
}
