// A scan of any length in three moves: each block scans
// its own tile, the tiles' totals are scanned the same
// way, and each tile adds the sum of the tiles before it.
#include <stdio.h>
#include <stdlib.h>

// Blelloch's scan of one tile, of two elements a thread.
__global__ void scan_tiles(int *data, int *totals, int n)
{
  extern __shared__ int tree[];
  int t = threadIdx.x, stride = 1;
  int leaves = 2 * blockDim.x;
  int i = blockIdx.x * leaves + 2 * t;

  tree[2 * t] = i < n ? data[i] : 0;
  tree[2 * t + 1] = i + 1 < n ? data[i + 1] : 0;

  for (int active = leaves / 2; active > 0; active /= 2) {
    __syncthreads();
    if (t < active) {
      int right = stride * (2 * t + 2) - 1;
      tree[right] += tree[right - stride];
    }
    stride *= 2;
  }

  if (t == 0) {
    totals[blockIdx.x] = tree[leaves - 1];
    tree[leaves - 1] = 0;
  }

  for (int active = 1; active < leaves; active *= 2) {
    stride /= 2;
    __syncthreads();
    if (t < active) {
      int right = stride * (2 * t + 2) - 1;
      int carried = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += carried;
    }
  }
  __syncthreads();

  if (i < n)
    data[i] = tree[2 * t];
  if (i + 1 < n)
    data[i + 1] = tree[2 * t + 1];
}

__global__ void add_totals(int *data, const int *totals,
                           int n)
{
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  int before = totals[blockIdx.x];
  if (i < n)
    data[i] += before;
  if (i + 1 < n)
    data[i + 1] += before;
}

void scan(int *data, int n, int threads)
{
  int tile = 2 * threads, blocks = (n + tile - 1) / tile;
  int shared = tile * sizeof(int), *totals;
  cudaMalloc(&totals, blocks * sizeof(int));
  scan_tiles<<<blocks, threads, shared>>>(data, totals, n);
  if (blocks > 1) {
    scan(totals, blocks, threads);
    add_totals<<<blocks, threads>>>(data, totals, n);
  }
  cudaFree(totals);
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
  int *sums = (int *)malloc(bytes), *data;

  cudaMalloc(&data, bytes);
  cudaMemcpy(data, numbers, bytes, cudaMemcpyHostToDevice);
  // Small tiles are easier to read.
  scan(data, n, n <= 16 ? 2 : n <= 512 ? 4 : 128);
  cudaMemcpy(sums, data, bytes, cudaMemcpyDeviceToHost);
  cudaFree(data);

  int wrong = 0;
  for (int i = 0, sum = 0; i < n; sum += numbers[i++])
    wrong += sums[i] != sum;
  free(numbers);
  free(sums);
  puts(wrong ? "WRONG" : "OK");
  return wrong != 0;
}
