// run: -n 8 --block 8 --shared 0
// finds: error out-of-bounds array=buffer lines=11,13 index_min=0 index_max=7
// says: the launch gives it no bytes
__global__ void reverse(const int *in, int *out, int n)
{
#if FIXED
  __shared__ int buffer[8];
#else
  extern __shared__ int buffer[];
#endif
  buffer[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = buffer[n - 1 - threadIdx.x];
}
// result: unchecked
