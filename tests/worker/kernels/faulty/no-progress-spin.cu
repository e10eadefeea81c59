// run: -n 2 --grid 2 --block 1
// finds: error no-progress lines=8
// says: waits for a value that no running thread stores
__global__ void wait_for_flag(const int *in, int *out, int *flags)
{
  if (blockIdx.x == 1)
    atomicExch(&flags[FIXED ? 0 : 1], 1);
  while (atomicAdd(&flags[0], 0) == 0) {}
  out[blockIdx.x] = in[blockIdx.x];
}
// result: unchecked
