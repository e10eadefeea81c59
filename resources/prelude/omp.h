/* Stands in for OpenMP's header. Its pragmas are ignored, so there is one thread. */
#pragma once

#include <time.h>

inline int omp_get_thread_num()
{
  return 0;
}
inline int omp_get_num_threads()
{
  return 1;
}
inline int omp_get_max_threads()
{
  return 1;
}
inline int omp_get_num_procs()
{
  return 1;
}
inline void omp_set_num_threads(int)
{
}

inline double omp_get_wtime()
{
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}
