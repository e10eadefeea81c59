// run: -n 8 --block 8
// finds: error out-of-bounds array=scratch lines=6 index_min=4 index_max=7 count=4
__global__ void spill(const int *in, int *out)
{
  int scratch[4];
  scratch[FIXED ? threadIdx.x % 4 : threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = 0;
}
// result: unchecked
// says: scratch runs from 0 to 3
