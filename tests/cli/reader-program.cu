// What a reader of the docs might have: a kernel, its wrapper, and a main that takes a size.
#include <stdio.h>
#include <stdlib.h>

__global__ void scan(const int *in, int *out, int n)
{
  extern __shared__ int sums[];
  int t = threadIdx.x;
  sums[t] = t > 0 ? in[t - 1] : 0;
  for (int stride = 1; stride < n; stride *= 2) {
    __syncthreads();
    int left = t >= stride ? sums[t - stride] : 0;
    __syncthreads();
    sums[t] += left;
  }
  out[t] = sums[t];
}

void solve(const int *in, int *out, int n)
{
  scan<<<1, n, n * sizeof(int)>>>(in, out, n);
}

int main(int argc, char **argv)
{
  int n = argc > 1 ? atoi(argv[1]) : 8;
  int numbers[1024], *in, *out;
  for (int i = 0; i < n; i++)
    numbers[i] = i + 1;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  cudaMemcpy(in, numbers, n * sizeof(int), cudaMemcpyHostToDevice);
  solve(in, out, n);
  cudaMemcpy(numbers, out, n * sizeof(int), cudaMemcpyDeviceToHost);
  printf("The last sum is %d.\n", numbers[n - 1]);
  cudaFree(in);
  cudaFree(out);
}
