// run: -n 16 --block n
// result: unchecked
__global__ void blur(const int *in, int *out, int n)
{
  int i = threadIdx.x;
  out[i] = (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < n ? in[i + 1] : 0);
}
