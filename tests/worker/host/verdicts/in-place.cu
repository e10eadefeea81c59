// A correct scan in place, beside arrays that could be taken for its output.
__global__ void scan(int *input, int *tile_sum, int *grand_sum, int *ticket, int input_size)
{
  __shared__ int s[1024], tile;
  int t = threadIdx.x;
  if (t == 0)
    tile = atomicAdd(ticket, 1);
  s[t] = t < input_size ? input[t] : 0;
  for (int h = 1; h < blockDim.x; h *= 2) {
    __syncthreads();
    int u = t >= h ? s[t - h] : 0;
    __syncthreads();
    s[t] += u;
  }
  if (t == blockDim.x - 1) {
    atomicAdd(&grand_sum[tile], s[t]);
    if (tile)
      atomicAdd(&tile_sum[tile], s[t]);
  }
  if (t < input_size)
    input[t] = s[t];
}
