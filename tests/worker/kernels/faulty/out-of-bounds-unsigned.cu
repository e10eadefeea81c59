// run: -n 8 --block 8
// finds: error out-of-bounds array=in index_min=4294967295 index_max=4294967295
// says: threadIdx.x - 1 = 0 - 1 = 4294967295
__global__ void shift(const int *in, int *out)
{
  out[threadIdx.x] = FIXED && threadIdx.x == 0 ? 0 : in[threadIdx.x - 1];
}
// result: unchecked
