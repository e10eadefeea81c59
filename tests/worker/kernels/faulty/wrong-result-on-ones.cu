// run: -n 8 --block n --input ones
// finds: error wrong-result array=out line=8
// says: on another input, though this one passes
__global__ void scan(const int *in, int *out)
{
  int sum = 0;
  for (int i = 0; i <= threadIdx.x; i++)
    sum += in[FIXED ? i : threadIdx.x];
  out[threadIdx.x] = sum;
}
// result: wrong
