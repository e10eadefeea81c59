// run: -n 8 --block n
// finds: warning race array=seen lines=7
__global__ void flag(const int *in, int *out)
{
  __shared__ int seen;
  if (!FIXED || threadIdx.x == 0)
    seen = 1;
  __syncthreads();
  out[threadIdx.x] = seen * in[threadIdx.x];
}
// result: unchecked
// says: store the same value in seen
