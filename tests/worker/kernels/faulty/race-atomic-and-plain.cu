// run: -n 8 --block n
// finds: error race array=count lines=7,10
__global__ void tally(const int *in, int *out)
{
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  if (FIXED)
    __syncthreads();
  atomicAdd(&count, 1);
  out[threadIdx.x] = in[threadIdx.x];
}
// result: unchecked
// says: thread 1 atomically updates it on line 10
