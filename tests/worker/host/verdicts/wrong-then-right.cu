// The first scan leaves out in[0]. The second is correct.
#include <stdio.h>

__global__ void scan_a(const int *in, int *out)
{
  int s = 0;
  for (int i = 0; i <= threadIdx.x; i++)
    s += in[i];
  out[threadIdx.x] = s;
}

__global__ void scan_b(const int *in, int *out)
{
  int s = 0;
  for (int i = 1; i <= threadIdx.x; i++)
    s += in[i];
  out[threadIdx.x] = s;
}

int main()
{
  int h[8] = {3, 1, 7, 0, 4, 1, 6, 3}, r[8], *a, *b;
  cudaMalloc(&a, 32);
  cudaMalloc(&b, 32);
  cudaMemcpy(a, h, 32, cudaMemcpyHostToDevice);
  scan_b<<<1, 8>>>(a, b);
  cudaMemcpy(r, b, 32, cudaMemcpyDeviceToHost);
  scan_a<<<1, 8>>>(a, b);
  cudaMemcpy(r, b, 32, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
}
