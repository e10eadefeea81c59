// Scans each block's tile, inclusively, with a down-sweep that needs no clearing.
__global__ void tiles(const int *src, int *dst, int n)
{
  __shared__ int tile[64];
  int t = threadIdx.x, size = blockDim.x, i = blockIdx.x * size + t;
  tile[t] = src[i];
  for (int d = 1; d < size; d *= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * d - 1;
    if (k < size)
      tile[k] += tile[k - d];
  }
  for (int d = size / 4; d > 0; d /= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * d - 1;
    if (k + d < size)
      tile[k + d] += tile[k];
  }
  __syncthreads();
  dst[i] = tile[t];
}
