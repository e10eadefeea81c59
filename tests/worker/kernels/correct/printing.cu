// run: -n 2 --block n
// result: unchecked
// prints: 0: -3 1.50 x  ab 4294967296 100%\n1: -1 0.50 y  ab 4294967296 100%\n
#include <cstdio>
__global__ void say(const int *in, int *out)
{
  int t = threadIdx.x;
  printf("%u: %d %.2f %c %3s %lld 100%%\n", t, -in[t], in[t] / 2.0f, 'x' + t, "ab", 1LL << 32);
  out[t] = 0;
}
// says: no kernel adds two of the inputs
