// run: -n 6 --block n
// finds: error assert lines=7 count=6
// says: n % 4 == 0
#include <assert.h>
__global__ void insist(const int *in, int *out, int n)
{
  assert(FIXED || n % 4 == 0);
  out[threadIdx.x] = in[threadIdx.x];
}
