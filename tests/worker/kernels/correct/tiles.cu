// run: -n 24 --grid 3 --block 8
// result: unchecked
// says: each row or tile is scanned correctly
__global__ void scan_tiles(const int *in, int *out, int *block_sums)
{
  int first = blockIdx.x * blockDim.x, sum = 0;
  for (int i = 0; i <= threadIdx.x; i++)
    sum += in[first + i];
  out[first + threadIdx.x] = sum;
  if (threadIdx.x == blockDim.x - 1)
    block_sums[blockIdx.x] = sum;
}
