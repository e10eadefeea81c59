// Scans that take several launches.
__global__ void up(int *tree, int stride)
{
  int right = stride * (2 * (blockIdx.x * blockDim.x + threadIdx.x) + 2) - 1;
  tree[right] += tree[right - stride];
}

__global__ void down(int *tree, int stride)
{
  int right = stride * (2 * (blockIdx.x * blockDim.x + threadIdx.x) + 2) - 1;
  int carried = tree[right - stride];
  tree[right - stride] = tree[right];
  tree[right] += carried;
}

// A block for each node of a level, and the host clears the root.
void by_levels(int *data, int n)
{
  int *tree;
  cudaMalloc(&tree, n * sizeof(int));
  cudaMemcpy(tree, data, n * sizeof(int), cudaMemcpyHostToDevice);
  for (int stride = 1; stride < n; stride *= 2)
    up<<<n / stride / 2, 1>>>(tree, stride);
  cudaMemset(tree + n - 1, 0, sizeof(int));
  for (int stride = n / 2; stride > 0; stride /= 2)
    down<<<n / stride / 2, 1>>>(tree, stride);
  cudaMemcpy(data, tree, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(tree);
}

__global__ void scan_tile(int *cells, int *totals, int length)
{
  int sum = 0;
  for (int i = blockIdx.x * length; i < (blockIdx.x + 1) * length; i++) {
    int value = cells[i];
    cells[i] = sum;
    sum += value;
  }
  if (totals)
    totals[blockIdx.x] = sum;
}

__global__ void add_back(int *cells, const int *totals)
{
  cells[blockIdx.x * blockDim.x + threadIdx.x] += totals[blockIdx.x];
}

// Tiles of 4. The last block overruns unless 4 divides n.
void by_tiles(int *data, int n)
{
  int blocks = (n + 3) / 4, *cells, *totals;
  cudaMalloc(&cells, n * sizeof(int));
  cudaMalloc(&totals, blocks * sizeof(int));
  cudaMemcpy(cells, data, n * sizeof(int), cudaMemcpyHostToDevice);
  scan_tile<<<blocks, 1>>>(cells, totals, 4);
  scan_tile<<<1, 1>>>(totals, 0, blocks);
  add_back<<<blocks, 4>>>(cells, totals);
  cudaMemcpy(data, cells, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(cells);
  cudaFree(totals);
}
