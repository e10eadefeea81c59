// run: -n 16 --block 32
// finds: error warp-mask lines=7
// says: lane 15 reads lane 16, which is not named
__global__ void next(const int *in, int *out)
{
  if (threadIdx.x < 16)
    out[threadIdx.x] = __shfl_down_sync(0xffff, in[threadIdx.x], 1, FIXED ? 16 : 32);
}
// result: unchecked
