// An exercise with a template, a constant table and an unrelated function that doesn't compile.
#include <omp.h>
#define SECTION 8
__constant__ int strides[] = {1, 2, 4};

int unfinished(int x) { return todo(x); }

template <typename T> __global__ void Kogge_Stone_scan_kernel(T *X, T *Y, unsigned int N)
{
  __shared__ T XY[2][SECTION];
  int t = threadIdx.x, side = 0;
  XY[0][t] = t < N ? X[t] : T(0);
  for (int stride : strides) {
    __syncthreads();
    XY[!side][t] = XY[side][t] + (t + FAULT >= stride ? XY[side][t - stride] : T(0));
    side = !side;
  }
  if (t < N)
    Y[t] = XY[side][t];
}
