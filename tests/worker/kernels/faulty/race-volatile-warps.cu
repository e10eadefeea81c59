// run: -n 64 --block n
// finds: error race array=buffer lines=6,9
__global__ void swap_warps(const int *in, int *out)
{
  __shared__ volatile int buffer[64];
  buffer[threadIdx.x] = in[threadIdx.x];
  if (FIXED)
    __syncthreads();
  out[threadIdx.x] = buffer[threadIdx.x ^ 32];
}
// result: unchecked
// says: thread 32 writes it on line 6, and thread 0 reads it on line 9
