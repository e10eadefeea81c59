// run: -n 8 --block n
// finds: error race array=buffer lines=6,9 consequences=uninitialized-read
__global__ void reverse(const int *in, int *out, int n)
{
  __shared__ int buffer[8];
  buffer[threadIdx.x] = in[threadIdx.x];
  if (FIXED)
    __syncthreads();
  out[threadIdx.x] = buffer[n - 1 - threadIdx.x];
}
// result: unchecked
// says: thread 3 reads it on line 9, and thread 4 writes it on line 6
