// run: -n 4 --block n
// finds: error out-of-bounds array=tile lines=7 index_min=12 index_max=12
// says: tile has 4 rows of 3, which are cells 0 to 11
__global__ void rows(const int *in, int *out)
{
  __shared__ int tile[4][3];
  tile[threadIdx.x + !FIXED][0] = in[threadIdx.x];
  out[threadIdx.x] = in[threadIdx.x];
}
// result: unchecked
