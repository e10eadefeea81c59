// run: -n 100 --grid 2 --block 64
// finds: error out-of-bounds array=in lines=7 index_min=100 index_max=127 count=28
// says: i = blockIdx.x * blockDim.x + threadIdx.x = 1 * 64 + 36 = 100
__global__ void twice(const int *in, int *out, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = FIXED && i >= n ? 0 : in[i];
  if (i < n)
    out[i] = 2 * value;
}
// result: unchecked
