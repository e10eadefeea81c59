// run: -n 8 --block n
// finds: error null-pointer array=target lines=6
__global__ void copy(const int *in, int *out)
{
  int *target = FIXED ? out : nullptr;
  target[threadIdx.x] = in[threadIdx.x];
}
// result: unchecked
// says: target is null
