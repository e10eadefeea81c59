// run: -n 2 --block n
// finds: error out-of-bounds array=in count=1
__global__ void leap(const int *in, int *out)
{
  out[threadIdx.x] = in[(size_t)threadIdx.x << (FIXED ? 0 : 38)];
}
// result: unchecked
// says: in[34359738368] is out of bounds
