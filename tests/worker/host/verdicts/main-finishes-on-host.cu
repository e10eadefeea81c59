// Correct: the host adds the offsets of the tiles.
__global__ void tiles(const int *in, int *out, int *sums, int n)
{
  __shared__ int s[32];
  int t = threadIdx.x, i = blockIdx.x * 32 + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int d = 1; d < 32; d *= 2) {
    int v = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += v;
    __syncthreads();
  }
  if (i < n)
    out[i] = s[t];
  if (t == 31)
    sums[blockIdx.x] = s[t];
}

void run(const int *in, int *out, int n)
{
  int *a, *b, *s, g = (n + 31) / 32;
  cudaMalloc(&a, n * 4);
  cudaMalloc(&b, n * 4);
  cudaMalloc(&s, g * 4);
  int *h = new int[g];
  cudaMemcpy(a, in, n * 4, cudaMemcpyHostToDevice);
  tiles<<<g, 32>>>(a, b, s, n);
  cudaMemcpy(h, s, g * 4, cudaMemcpyDeviceToHost);
  for (int j = 0, c = 0; j < g; j++) {
    int v = h[j];
    h[j] = c;
    c += v;
  }

  cudaMemcpy(out, b, n * 4, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  cudaFree(s);
  for (int i = 0; i < n; i++)
    out[i] += h[i / 32];
  delete[] h;
}

#include <cstdio>

int main()
{
  int in[100], out[100];
  for (int i = 0; i < 100; i++)
    in[i] = i % 7;
  run(in, out, 100);
  int s = 0, ok = 1;
  for (int i = 0; i < 100; i++)
    ok &= out[i] == (s += in[i]);
  puts(ok ? "PASS" : "FAIL");
}
