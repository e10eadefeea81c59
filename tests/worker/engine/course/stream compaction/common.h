#pragma once
#include <cuda.h>
#include <cuda_runtime.h>
#include <stdexcept>

__global__ void kernShift(int n, int *to, const int *from);
void stop_on_error(const char *what);

inline int levels_for(int n)
{
  return n <= 1 ? 0 : 1 + levels_for((n + 1) / 2);
}
