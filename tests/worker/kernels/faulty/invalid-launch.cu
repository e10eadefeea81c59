// run: -n 8 --block n
// finds: error invalid-launch
// says: 49152
__global__ void greedy(const int *in, int *out)
{
  __shared__ int buffer[12289 - FIXED];
  buffer[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = buffer[threadIdx.x];
}
// result: unchecked
