#include <stdio.h>
#include <stdlib.h>

#ifdef _DEBUG
#define SAFE_CALL(call) check(call, #call)
#else
#define SAFE_CALL(call) call
#endif

const int THREADS = 512;
const int MAX_GRID_WIDTH = 65535;

__global__ void addEight(float *values, int n)
{
  int block = blockIdx.y * gridDim.x + blockIdx.x;
  int i = block * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] += 8;
}

static void check(cudaError_t error, const char *what)
{
  if (error != cudaSuccess) {
    printf("%s: %s\n", what, cudaGetErrorString(error));
    exit(1);
  }
}

int main(int argc, char **argv)
{
  int n = argc > 1 ? atoi(argv[1]) : 0;
  if (n < 1) {
    printf("usage: add-eight N\n");
    return 2;
  }
  size_t bytes = n * sizeof(float);
  float *numbers = (float *)calloc(n, sizeof(float)), *values;
  SAFE_CALL(cudaMalloc(&values, bytes));
  SAFE_CALL(cudaMemcpy(values, numbers, bytes, cudaMemcpyHostToDevice));

  int blocks = (n + THREADS - 1) / THREADS;
  int width = blocks < MAX_GRID_WIDTH ? blocks : MAX_GRID_WIDTH;
  dim3 grid(width, (blocks + width - 1) / width);
  addEight<<<grid, THREADS>>>(values, n);
  check(cudaDeviceSynchronize(), "kernel");

  SAFE_CALL(cudaMemcpy(numbers, values, bytes, cudaMemcpyDeviceToHost));
  SAFE_CALL(cudaFree(values));
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += numbers[i] != 8;
  free(numbers);
  printf(wrong ? "%d values are wrong\n" : "OK\n", wrong);
  return wrong != 0;
}
