#include <stdio.h>
#include <stdlib.h>

const int N = 6144;
const int THREADS = 4;

__global__ void nothing(float *samples, float *weights, float *results)
{
}

int main()
{
  static float recorded[THREADS * N];
  float *samples, *weights, *results;
  cudaMalloc(&samples, THREADS * N * sizeof(float));
  cudaMalloc(&weights, N * sizeof(float));
  cudaMalloc(&results, N * sizeof(float));
  cudaMemcpy(samples, recorded, THREADS * N * sizeof(float), cudaMemcpyHostToDevice);

  nothing<<<1, THREADS>>>(samples, weights, results);
  cudaDeviceSynchronize();
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess)
    printf("OK\n");
  else
    printf("The kernel failed: %s\n", cudaGetErrorString(error));

  cudaFree(samples);
  cudaFree(weights);
  cudaFree(results);
}
