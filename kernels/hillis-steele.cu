// One thread for each element. Each pass reads one half
// of the buffer and writes the other, so no threads race.
__global__ void hillis_steele(const int *in, int *out, int n)
{
  extern __shared__ int buffer[];
  int t = threadIdx.x, from = 0, to = n;

  buffer[t] = in[t];
  __syncthreads();

  for (int stride = 1; stride < n; stride *= 2) {
    int sum = buffer[from + t];
    if (t >= stride)
      sum += buffer[from + t - stride];
    buffer[to + t] = sum;
    __syncthreads();
    from = to;
    to = n - to;
  }

  out[t] = buffer[from + t];
}
