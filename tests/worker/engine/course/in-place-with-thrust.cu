// A wrapper that scans its output in place, beside one that calls thrust for comparison.
#include <driver_functions.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_ptr.h>
#include <thrust/scan.h>

__global__ void rise(int *a, int span)
{
  int last = (blockIdx.x + 1) * span - 1;
  a[last] += a[last - span / 2];
}

__global__ void fall(int *a, int span)
{
  int last = (blockIdx.x + 1) * span - 1, left = a[last - span / 2];
  a[last - span / 2] = a[last];
  a[last] += left;
}

void exclusive_scan(int *input, int N, int *result)
{
  for (int span = 2; span <= N; span *= 2)
    rise<<<N / span, 1>>>(result, span);
  cudaMemset(result + N - 1 - FAULT, 0, sizeof(int));
  for (int span = N; span >= 2; span /= 2)
    fall<<<N / span, 1>>>(result, span);
}

void scanWithThrust(int *begin, int *end, int *result)
{
  int length = end - begin;
  thrust::device_ptr<int> cells = thrust::device_malloc<int>(length);
  cudaMemcpy(cells.get(), begin, length * sizeof(int), cudaMemcpyHostToDevice);
  thrust::exclusive_scan(cells, cells + length, cells);
  cudaMemcpy(result, cells.get(), length * sizeof(int), cudaMemcpyDeviceToHost);
  thrust::device_free(cells);
}
