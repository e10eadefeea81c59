// run: -n 8 --block n
// finds: error division-by-zero lines=9
// says: step is 0 because it was halved four times on line 8, starting from 8
__global__ void divide(const int *in, int *out, int n)
{
  int step = n;
  for (int i = FIXED; i < 4; i++)
    step >>= 1;
  out[threadIdx.x] = in[threadIdx.x] / step;
}
// result: unchecked
