#include "common.h"

void stop_on_error(const char *what)
{
  if (cudaGetLastError() != cudaSuccess)
    throw std::runtime_error(what);
}
