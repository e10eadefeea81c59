// run: -n 8 --block n --shared 2*n*4 --expect exclusive
// finds: error wrong-result array=result
__global__ void scan(float *result, float *data, int n)
{
  extern __shared__ float both[];
  int t = threadIdx.x;
  float *from = both + n, *to = both;
  to[t] = t > 0 ? data[t - 1] : 0;
  from[t] = 0;
  for (int stride = 1; stride < n; stride *= 2) {
    __syncthreads();
    float *swap = from;
    from = to, to = swap;
    if (t >= stride)
      to[t] = (FIXED ? from : to)[t] + from[t - stride];
    else
      to[t] = from[t];
  }
  result[t] = to[t];
}
// result: wrong
// says: which line 8 put in both[1]
