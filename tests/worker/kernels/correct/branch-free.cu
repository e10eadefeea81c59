// run: -n 32 --block n
// result: proved
__global__ void scan(const float *in, float *out)
{
  float sum = in[threadIdx.x];
  for (int offset = 1; offset < 32; offset *= 2)
    sum += (threadIdx.x >= offset) * __shfl_up_sync(~0u, sum, offset);
  out[threadIdx.x] = sum;
}
// says: Right for every input
