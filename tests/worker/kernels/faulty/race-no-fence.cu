// run: -n 2 --grid 2 --block 1
// finds: error race array=out lines=6,13
__global__ void relay(const int *in, int *out, int *flags)
{
  if (blockIdx.x == 1) {
    out[0] = in[0];
    if (FIXED)
      __threadfence();
    atomicExch(flags, 1);
  } else {
    while (atomicAdd(flags, 0) == 0)
      continue;
    out[1] = out[0] + in[1];
  }
}
// result: right
// says: thread 0 of block 0 reads it on line 13
