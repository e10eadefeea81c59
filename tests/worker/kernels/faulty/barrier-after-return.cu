// run: -n 6 --block 8
// finds: warning barrier-divergence lines=8
// says: threads 6–7 have returned
__global__ void leave(const int *in, int *out, int n)
{
  if (!FIXED && threadIdx.x >= n)
    return;
  __syncthreads();
  if (threadIdx.x < n)
    out[threadIdx.x] = in[threadIdx.x];
}
// result: unchecked
