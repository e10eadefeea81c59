// run: -n 8 --block n
// result: unchecked
// output: 3,3,7,7,7,7,7,7
__global__ void scan_max(const int *in, int *out)
{
  int best = in[0];
  for (int i = 1; i <= threadIdx.x; i++)
    best = max(best, in[i]);
  out[threadIdx.x] = best;
}
// says: no kernel adds two of the inputs
