// The condition should be t >= d.
__global__ void scan(const int *in, int *out, int n)
{
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = in[t];
  for (int d = 1; d < n; d *= 2) {
    __syncthreads();
    int left = t > d ? s[t - d] : 0;
    __syncthreads();
    s[t] += left;
  }
  out[t] = s[t];
}
