// run: -n 6 --block n
// finds: error assert lines=8 count=1
// says: value < 7
#include <assert.h>
__global__ void insist(const int *in, int *out, int n)
{
  int value = in[threadIdx.x];
  assert(FIXED || value < 7);
  out[threadIdx.x] = value;
}
// result: unchecked
