/* Stands in for CUB's whole-device sums, which programs compare themselves with. They run on the
 * host, as thrust's do. */
#pragma once

#include "upsweep-thrust.h"

namespace cub
{

struct DeviceScan {
  /* A call with no scratch memory only asks how much is needed. */
  template <class T, class U>
  static cudaError_t ExclusiveSum(void *scratch, size_t &bytes, T *in, U *out, size_t count,
                                  cudaStream_t = 0)
  {
    if (scratch)
      thrust::exclusive_scan(thrust::device, in, in + count, out);
    return bytes = 1, cudaSuccess;
  }
  template <class T, class U>
  static cudaError_t InclusiveSum(void *scratch, size_t &bytes, T *in, U *out, size_t count,
                                  cudaStream_t = 0)
  {
    if (scratch)
      thrust::inclusive_scan(thrust::device, in, in + count, out);
    return bytes = 1, cudaSuccess;
  }
};

} // namespace cub
