// Launches the textbook kernel once at n = 2048, for compute-sanitizer.
#include "../../kernels/blelloch.cu"

int main()
{
  const int n = 2048;
  int *in, *out;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  cudaMemset(in, 1, n * sizeof(int));
  blelloch<<<1, n / 2, n * sizeof(int)>>>(in, out, n);
  return cudaDeviceSynchronize() != cudaSuccess;
}
