// Blelloch's scan on an array in global memory. Blocks can't wait for each
// other at a barrier, so each level of the tree is a launch of its own.
// Right for any n: the array is padded to a power of two with zeros.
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

__global__ void down_sweep(int *tree, int active, int stride)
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
    up_sweep<<<active / threads, threads>>>(tree, active, leaves / active / 2);
  }
  clear_root<<<1, 1>>>(tree, leaves);
  for (int active = 1; active < leaves; active *= 2) {
    int threads = active < 256 ? active : 256;
    down_sweep<<<active / threads, threads>>>(tree, active, leaves / active / 2);
  }
}

int main(int argc, char **argv)
{
  int n = argc > 1 ? atoi(argv[1]) : 8, leaves = 1;
  while (leaves < n)
    leaves *= 2;
  int *numbers = (int *)malloc(n * sizeof(int)), *tree;
  for (int i = 0; i < n; i++)
    numbers[i] = (i * 5 + 3) % 8;

  cudaMalloc(&tree, leaves * sizeof(int));
  cudaMemset(tree, 0, leaves * sizeof(int));
  cudaMemcpy(tree, numbers, n * sizeof(int), cudaMemcpyHostToDevice);
  scan(tree, leaves);
  cudaMemcpy(numbers, tree, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(tree);

  int wrong = 0;
  for (int i = 0, sum = 0; i < n; sum += (i++ * 5 + 3) % 8)
    wrong += numbers[i] != sum;
  free(numbers);
  puts(wrong ? "WRONG" : "OK");
  return wrong != 0;
}
