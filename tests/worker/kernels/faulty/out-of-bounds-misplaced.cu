// run: -n 8 --block n --expect inclusive
// finds: error out-of-bounds array=out lines=10 index_min=8 index_max=8 consequences=wrong-result
// result: wrong
__global__ void scan(const int *in, int *out)
{
  int t = threadIdx.x, sum = 0;
  for (int k = 0; k <= t; k++)
    sum += in[k];
  int place = FIXED ? t : t + t / 4;
  out[place] = sum;
}
// says: place = t + t / 4 = 7 + 7 / 4 = 8
