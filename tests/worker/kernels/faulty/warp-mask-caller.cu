// run: -n 32 --block n
// finds: error warp-mask lines=6 count=24
// says: doesn't name lanes 8–31
__global__ void groups(const int *in, int *out)
{
  out[threadIdx.x] = __shfl_sync(0xff << (FIXED ? threadIdx.x & 24 : 0), in[threadIdx.x], 0, 8);
}
// result: unchecked
