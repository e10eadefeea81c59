// run: -n 8 --block 1
// finds: error wrong-result array=out
#if FIXED
typedef float Sum;
#else
typedef int Sum;
#endif
__global__ void scan(const float *in, float *out, int n)
{
  Sum sum = 0;
  for (int i = 0; i < n; i++)
    out[i] = sum += in[i];
}
// result: wrong
// says: on another input, though this one passes
