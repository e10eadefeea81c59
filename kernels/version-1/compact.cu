// What scans are for: keeping only some elements, in order. A scan of the
// "keep" flags tells each kept element its place in the output. This keeps
// the odd numbers, for any n; main checks the result.
#include <stdio.h>
#include <stdlib.h>

// One block goes through the input a tile at a time.
__global__ void compact(const int *in, int *out, int *count, int n)
{
  extern __shared__ int places[];
  int t = threadIdx.x, kept_so_far = 0;

  for (int first = 0; first < n; first += blockDim.x) {
    int value = first + t < n ? in[first + t] : 0;
    int keep = value % 2;
    places[t] = keep;

    for (int stride = 1; stride < blockDim.x; stride *= 2) {
      __syncthreads();
      int left = 0;
      if (t >= stride)
        left = places[t - stride];
      __syncthreads();
      if (t >= stride)
        places[t] += left;
    }
    __syncthreads();

    if (keep)
      out[kept_so_far + places[t] - 1] = value;
    kept_so_far += places[blockDim.x - 1];
    __syncthreads();
  }
  if (t == 0)
    *count = kept_so_far;
}

int main(int argc, char **argv)
{
  int n = argc > 1 ? atoi(argv[1]) : 8, threads = n < 256 ? n : 256;
  int *numbers = (int *)malloc(n * sizeof(int));
  int *kept = (int *)malloc(n * sizeof(int));
  for (int i = 0; i < n; i++)
    numbers[i] = (i * 4 + 3) % 11;

  int *in, *out, *count, found = 0;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  cudaMalloc(&count, sizeof(int));
  cudaMemcpy(in, numbers, n * sizeof(int), cudaMemcpyHostToDevice);
  compact<<<1, threads, threads * sizeof(int)>>>(in, out, count, n);
  cudaMemcpy(&found, count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(kept, out, found * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  cudaFree(count);

  int expected = 0, wrong = 0;
  for (int i = 0; i < n; i++)
    if (numbers[i] % 2)
      wrong += expected >= found || kept[expected++] != numbers[i];
  wrong += expected != found;
  free(numbers);
  free(kept);
  puts(wrong ? "WRONG" : "OK");
  return wrong != 0;
}
