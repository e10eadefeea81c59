// From the days of cutil.h: kernels only, a header that is gone, and code that needs it.
#include <cutil.h>
#include "lost_helpers.h"

void dump(LostMatrix *matrix) { lost_print(matrix); }

__global__ void uniformAdd(float *g_data, float *uniforms) { g_data[threadIdx.x] += *uniforms; }

__global__ void prescan(float *g_odata, float *g_idata, int n)
{
  extern __shared__ float first;
  float *temp = &first;
  int thid = threadIdx.x;
  CUT_BANK_CHECKER(temp, thid) = thid ? g_idata[thid - 1] : 0;
  for (int offset = 1; offset < n; offset *= 2) {
    __syncthreads();
    float left = thid >= offset ? temp[thid - offset] : 0;
    if (!FAULT)
      __syncthreads();
    temp[thid] += left;
  }
  g_odata[thid] = temp[thid];
}
