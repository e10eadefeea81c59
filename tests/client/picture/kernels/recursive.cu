// An inclusive scan in tiles of 4, whose totals are scanned in the same way.
#ifndef SKIPPED
#define SKIPPED 0 // a block that adds no offset
#endif

__global__ void scan_tiles(int *data, int *totals, int n)
{
  __shared__ int tile[4];
  int t = threadIdx.x, i = blockIdx.x * 4 + t;
  tile[t] = i < n ? data[i] : 0;
  for (int stride = 1; stride < 4; stride *= 2) {
    __syncthreads();
    int left = t >= stride ? tile[t - stride] : 0;
    __syncthreads();
    tile[t] += left;
  }
  if (i < n)
    data[i] = tile[t];
  if (t == 3)
    totals[blockIdx.x] = tile[t];
}

__global__ void add_offsets(int *data, const int *totals, int n)
{
  int i = blockIdx.x * 4 + threadIdx.x;
  if (blockIdx.x > 0 && blockIdx.x != SKIPPED && i < n)
    data[i] += totals[blockIdx.x - 1];
}

void scan(int *data, int n)
{
  int blocks = (n + 3) / 4, *totals;
  cudaMalloc(&totals, blocks * sizeof(int));
  scan_tiles<<<blocks, 4>>>(data, totals, n);
  if (blocks > 1) {
    scan(totals, blocks);
    add_offsets<<<blocks, 4>>>(data, totals, n);
  }
  cudaFree(totals);
}
