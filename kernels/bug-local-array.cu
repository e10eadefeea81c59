#include <stdio.h>
#include <stdlib.h>

const int N = 1 << 20;
const int SLOTS = 15;

__global__ void addOne(int *a)
{
  double x[SLOTS], y[SLOTS], z[SLOTS];
  int slot = threadIdx.x;
  x[slot] = 1;
  y[slot] = 2;
  z[slot] = 3;

  int i = threadIdx.x;
  a[i] = a[i] + 1;
}

static void check(cudaError_t error, const char *what)
{
  if (error != cudaSuccess) {
    printf("%s: %s\n", what, cudaGetErrorString(error));
    exit(1);
  }
}

int main()
{
  size_t bytes = N * sizeof(int);
  int *counts = (int *)calloc(N, sizeof(int)), *a;
  check(cudaMalloc(&a, bytes), "allocate");
  check(cudaMemcpy(a, counts, bytes, cudaMemcpyHostToDevice), "copy in");

  addOne<<<4096, 256>>>(a);
  check(cudaDeviceSynchronize(), "kernel");

  check(cudaMemcpy(counts, a, bytes, cudaMemcpyDeviceToHost), "copy back");
  check(cudaFree(a), "free");
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += counts[i] != 1;
  free(counts);
  printf(wrong ? "%d counts are wrong\n" : "OK\n", wrong);
  return wrong != 0;
}
