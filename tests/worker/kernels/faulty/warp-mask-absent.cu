// run: -n 32 --block n
// finds: error warp-mask lines=8 count=16
// says: names lanes 16–31
__global__ void half(const int *in, int *out)
{
  int value = in[threadIdx.x];
  if (threadIdx.x < 16)
    value = __shfl_up_sync(FIXED ? 0xffff : 0xffffffff, value, 1);
  __syncthreads();
  out[threadIdx.x] = value;
}
// result: unchecked
