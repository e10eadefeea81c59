// The launch rounds n / 4 down, so ends lacks one element.
__global__ void scan(int *v, int n)
{
  extern __shared__ int pool[];
  int *ends = pool + n, t = threadIdx.x, s = 0;
  for (int i = 4 * t; i < min(n, 4 * t + 4); i++)
    pool[i] = s += v[i];
  if (t < n / 4)
    ends[t] = s;
  for (int h = 1; h < blockDim.x; h *= 2) {
    __syncthreads();
    int u = t >= h ? ends[t] + ends[t - h] : 0;
    __syncthreads();
    if (t >= h)
      ends[t] = u;
  }
  __syncthreads();
  for (int i = 4 * t; i < min(n, 4 * t + 4); i++)
    v[i] = pool[i] + (t ? ends[t - 1] : 0);
}

int main()
{
  const int n = 203;
  int h[n], *d;
  for (int i = 0; i < n; i++)
    h[i] = i % 7;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  scan<<<1, (n + 3) / 4, (n + n / 4) * sizeof(int)>>>(d, n);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
}
