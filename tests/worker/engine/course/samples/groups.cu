// In the manner of the CUDA samples: their helpers, cooperative groups and vector loads.
#include <cooperative_groups.h>
#include <helper_cuda.h>
#include <helper_functions.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
namespace cg = cooperative_groups;

__global__ void scanQuads(uint4 *data)
{
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<4>(block);
  uint4 quad = data[block.thread_rank()];
  quad.y += quad.x, quad.z += quad.y, quad.w += quad.z;
  uint through = quad.w;
  for (int step = 1 + FAULT; step < tile.size(); step *= 2) {
    uint left = tile.shfl_up(through, step);
    through += tile.thread_rank() >= step ? left : 0;
  }
  cg::sync(block);
  uint before = through - quad.w;
  data[block.thread_rank()] = make_uint4(quad.x + before, quad.y + before, quad.z + before, through);
}

int main(int argc, char **argv)
{
  findCudaDevice(argc, (const char **)argv);
  StopWatchInterface *timer = NULL;
  sdkCreateTimer(&timer);
  thrust::host_vector<uint> numbers(16, 2), expected(16);
  thrust::inclusive_scan(numbers.begin(), numbers.end(), expected.begin());
  thrust::device_vector<uint> cells = numbers;
  sdkStartTimer(&timer);
  scanQuads<<<1, 4>>>((uint4 *)thrust::raw_pointer_cast(cells.data()));
  getLastCudaError("scanQuads");
  checkCudaErrors(cudaDeviceSynchronize());
  sdkStopTimer(&timer);
  numbers = cells;
  return numbers != expected;
}
