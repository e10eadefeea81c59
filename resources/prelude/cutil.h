/* Stands in for the utility header of CUDA's first SDKs. As there, its checks act only under
 * _DEBUG. */
#pragma once

#include "helper_cuda.h"

enum CUTBoolean { CUTFalse, CUTTrue };

#ifdef _DEBUG
#define CUDA_SAFE_CALL(call) checkCudaErrors(call)
#define CUT_CHECK_ERROR(what) (getLastCudaError(what), checkCudaErrors(cudaDeviceSynchronize()))
#else
#define CUDA_SAFE_CALL(call) call
#define CUT_CHECK_ERROR(what)
#endif
#define CUDA_SAFE_CALL_NO_SYNC(call) CUDA_SAFE_CALL(call)
#define CUT_SAFE_CALL(call) call
#define CUT_DEVICE_INIT(...)
#define CUT_EXIT(...) exit(EXIT_SUCCESS)
#define CUT_BANK_CHECKER(array, index) array[index]

inline StopWatchInterface __upsweep_timers[64];
inline unsigned __upsweep_timer_count;
inline CUTBoolean cutCreateTimer(unsigned *timer)
{
  return __upsweep_timers[*timer = __upsweep_timer_count++ % 64] = {}, CUTTrue;
}
inline CUTBoolean cutDeleteTimer(unsigned)
{
  return CUTTrue;
}
inline CUTBoolean cutStartTimer(unsigned timer)
{
  return __upsweep_timers[timer % 64].start(), CUTTrue;
}
inline CUTBoolean cutStopTimer(unsigned timer)
{
  return __upsweep_timers[timer % 64].stop(), CUTTrue;
}
inline CUTBoolean cutResetTimer(unsigned timer)
{
  return __upsweep_timers[timer % 64].reset(), CUTTrue;
}
inline float cutGetTimerValue(unsigned timer)
{
  return __upsweep_timers[timer % 64].getTime();
}

inline CUTBoolean cutComparefe(const float *a, const float *b, unsigned count, float tolerance)
{
  for (unsigned i = 0; i < count; i++)
    if (!(fabsf(a[i] - b[i]) <= tolerance))
      return CUTFalse;
  return CUTTrue;
}
inline CUTBoolean cutComparef(const float *a, const float *b, unsigned count)
{
  return cutComparefe(a, b, count, 0);
}
inline CUTBoolean cutComparei(const int *a, const int *b, unsigned count)
{
  return memcmp(a, b, count * sizeof *a) ? CUTFalse : CUTTrue;
}
