// run: -n 16 --block 1 --input 40
// result: unchecked
// output: 0,-1,2147483647,0,-2147483648,1024,6,5,2,26,4,335544320,-40,3,2718,6
#include <math.h>
__global__ void corners(const int *in, int *out)
{
  int forty = in[0], minus_one = 39 - forty, smallest = INT_MIN;
  out[0] = 1 << forty;
  out[1] = -8 >> forty;
  out[2] = (int)(forty * 1e20f);
  out[3] = (unsigned)(float)minus_one;
  out[4] = smallest / minus_one;
  out[5] = pow(2, forty / 4);
  out[6] = ceil(log2((double)forty));
  out[7] = floorf(log2f(forty));
  out[8] = __popc(forty);
  out[9] = __clz(forty);
  out[10] = __ffs(forty);
  out[11] = __brev(forty);
  out[12] = min(forty, -forty);
  out[13] = round(forty / 16.0);
  out[14] = 1000 * expf(forty / 40);
  out[15] = std::sqrt((float)forty);
}
// says: no kernel adds two of the inputs
