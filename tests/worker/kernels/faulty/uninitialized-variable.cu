// run: -n 8 --block n
// finds: error uninitialized-read array=limit lines=9
// says: decides a branch on line 9
__global__ void clamp(const int *in, int *out)
{
  int limit;
  if (FIXED || threadIdx.x < 4)
    limit = 5;
  out[threadIdx.x] = in[threadIdx.x] < limit ? in[threadIdx.x] : 5;
}
// result: unchecked
