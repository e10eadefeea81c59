// What scans are for: keeping some elements, in order.
// A scan of the "keep" flags tells each kept element its
// place in the output. This keeps the odd numbers.
#include <stdio.h>
#include <stdlib.h>

// One block goes through the input a tile at a time.
__global__ void compact(const int *in, int *out,
                        int *count, int n)
{
  extern __shared__ int places[];
  int t = threadIdx.x, kept_so_far = 0;

  for (int first = 0; first < n; first += blockDim.x) {
    int value = first + t < n ? in[first + t] : 0;
    int keep = value & 1;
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

// Standard input has a count, then that many numbers. An
// argument sets another size, and the numbers repeat.
int *read_numbers(int argc, char **argv, int *n)
{
  int count = 0;
  bool ok = scanf("%d", &count) == 1 && count > 0;
  *n = argc > 1 ? atoi(argv[1]) : count;
  int *numbers = (int *)malloc(*n * sizeof(int));
  for (int i = 0; ok && i < *n; i++)
    if (i < count)
      ok = scanf("%d", &numbers[i]) && getchar() != '.';
    else
      numbers[i] = numbers[i - count];
  if (!ok) {
    puts("The input must be whole numbers.");
    exit(2);
  }
  return numbers;
}

int main(int argc, char **argv)
{
  int n, *numbers = read_numbers(argc, argv, &n);
  size_t bytes = n * sizeof(int);
  int *kept = (int *)malloc(bytes);
  int threads = n < 256 ? n : 256;
  int shared = threads * sizeof(int);

  int *in, *out, *count, found = 0;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMalloc(&count, sizeof(int));
  cudaMemcpy(in, numbers, bytes, cudaMemcpyHostToDevice);
  compact<<<1, threads, shared>>>(in, out, count, n);
  cudaMemcpy(&found, count, sizeof(int),
             cudaMemcpyDeviceToHost);
  cudaMemcpy(kept, out, found * sizeof(int),
             cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  cudaFree(count);

  int odd = 0, wrong = 0;
  for (int i = 0; i < n; i++)
    if (numbers[i] & 1)
      wrong += odd >= found || kept[odd++] != numbers[i];
  wrong += odd != found;
  free(numbers);
  free(kept);
  puts(wrong ? "WRONG" : "OK");
  return wrong != 0;
}
