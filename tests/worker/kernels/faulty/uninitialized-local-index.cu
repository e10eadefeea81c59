// run: -n 8 --block n
// finds: error uninitialized-read array=order lines=8
// says: decides an index
__global__ void gather(const int *in, int *out)
{
  int order[2];
  order[FIXED] = threadIdx.x;
  out[threadIdx.x] = in[order[1]];
}
// result: unchecked
