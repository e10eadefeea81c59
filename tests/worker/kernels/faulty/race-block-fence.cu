// run: -n 2 --grid 2 --block 1
// finds: error race array=out lines=6,12
__global__ void relay(const int *in, int *out, int *flags)
{
  if (blockIdx.x == 1) {
    out[0] = in[0];
    FIXED ? __threadfence() : __threadfence_block();
    atomicExch(flags, 1);
  } else {
    while (atomicAdd(flags, 0) == 0)
      continue;
    out[1] = out[0] + in[1];
  }
}
// result: right
// says: thread 0 of block 1 writes it on line 6
