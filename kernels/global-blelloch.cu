// Blelloch's scan in global memory. Blocks can't wait for
// each other at a barrier, so each level of the tree is a
// launch. Zeros pad the array to a power of two.
#include <stdio.h>
#include <stdlib.h>

__global__ void up_sweep(int *tree, int active, int stride)
{
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t < active) {
    int right = stride * (2 * t + 2) - 1;
    tree[right] += tree[right - stride];
  }
}

__global__ void clear_root(int *tree, int leaves)
{
  tree[leaves - 1] = 0;
}

__global__ void down_sweep(int *tree, int active,
                           int stride)
{
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t < active) {
    int right = stride * (2 * t + 2) - 1;
    int carried = tree[right - stride];
    tree[right - stride] = tree[right];
    tree[right] += carried;
  }
}

void scan(int *tree, int leaves)
{
  for (int active = leaves / 2; active > 0; active /= 2) {
    int threads = active < 256 ? active : 256;
    int blocks = active / threads;
    int stride = leaves / active / 2;
    up_sweep<<<blocks, threads>>>(tree, active, stride);
  }
  clear_root<<<1, 1>>>(tree, leaves);
  for (int active = 1; active < leaves; active *= 2) {
    int threads = active < 256 ? active : 256;
    int blocks = active / threads;
    int stride = leaves / active / 2;
    down_sweep<<<blocks, threads>>>(tree, active, stride);
  }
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
  int leaves = 1;
  while (leaves < n)
    leaves *= 2;
  size_t bytes = n * sizeof(int);
  int *sums = (int *)malloc(bytes), *tree;

  cudaMalloc(&tree, leaves * sizeof(int));
  cudaMemset(tree, 0, leaves * sizeof(int));
  cudaMemcpy(tree, numbers, bytes, cudaMemcpyHostToDevice);
  scan(tree, leaves);
  cudaMemcpy(sums, tree, bytes, cudaMemcpyDeviceToHost);
  cudaFree(tree);

  int wrong = 0;
  for (int i = 0, sum = 0; i < n; sum += numbers[i++])
    wrong += sums[i] != sum;
  free(numbers);
  free(sums);
  puts(wrong ? "WRONG" : "OK");
  return wrong != 0;
}
