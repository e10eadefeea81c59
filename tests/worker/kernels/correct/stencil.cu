// run: -n 16 --block n -D T=int -D size=4 -D x0
// result: unchecked
__global__ void blur(const T *in, T *out, int n)
{
  int i = threadIdx.x;
  out[i] = (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < n ? in[i + 1] : 0);
}
// says: most outputs take inputs from further along the array
