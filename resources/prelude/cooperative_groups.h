/* Stands in for cooperative groups: the grid, the block, and tiles of a warp. */
#pragma once

namespace cooperative_groups
{

struct thread_block {
  __device__ static void sync()
  {
    __syncthreads();
  }
  __device__ static unsigned size()
  {
    return blockDim.x * blockDim.y * blockDim.z;
  }
  __device__ static unsigned num_threads()
  {
    return size();
  }
  __device__ static unsigned thread_rank()
  {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static dim3 thread_index()
  {
    return threadIdx;
  }
  __device__ static dim3 group_index()
  {
    return blockIdx;
  }
  __device__ static dim3 group_dim()
  {
    return blockDim;
  }
};

template <unsigned Size, class Parent = void> struct thread_block_tile {
  static_assert(Size <= 32, "Upsweep's tiles are at most a warp");
  __device__ static unsigned size()
  {
    return Size;
  }
  __device__ static unsigned num_threads()
  {
    return Size;
  }
  __device__ static unsigned thread_rank()
  {
    return thread_block::thread_rank() % Size;
  }
  __device__ static unsigned meta_group_rank()
  {
    return thread_block::thread_rank() / Size;
  }
  __device__ static unsigned meta_group_size()
  {
    return (thread_block::size() + Size - 1) / Size;
  }
  __device__ static unsigned first_lane()
  {
    return thread_block::thread_rank() % 32 / Size * Size;
  }
  __device__ static unsigned mask()
  {
    return ~0u >> (32 - Size) << first_lane();
  }
  __device__ static void sync()
  {
    __syncwarp(mask());
  }
  __device__ static unsigned ballot(int vote)
  {
    return __ballot_sync(mask(), vote) >> first_lane();
  }
  __device__ static int any(int vote)
  {
    return __any_sync(mask(), vote);
  }
  __device__ static int all(int vote)
  {
    return __all_sync(mask(), vote);
  }
  /* A struct goes as its words. */
  template <class T, class Shuffle> __device__ static T by_words(T value, Shuffle shuffle)
  {
    if constexpr (__is_class(T)) {
      for (unsigned i = 0; i < sizeof(T) / sizeof(int); i++)
        ((int *)&value)[i] = shuffle(((int *)&value)[i]);
      static_assert(sizeof(T) % sizeof(int) == 0, "Upsweep shuffles whole words");
      return value;
    } else {
      return shuffle(value);
    }
  }
  template <class T> __device__ static T shfl(T value, int lane)
  {
    return by_words(value, [=](auto part) { return __shfl_sync(mask(), part, lane, Size); });
  }
  template <class T> __device__ static T shfl_up(T value, int delta)
  {
    return by_words(value, [=](auto part) { return __shfl_up_sync(mask(), part, delta, Size); });
  }
  template <class T> __device__ static T shfl_down(T value, int delta)
  {
    return by_words(value, [=](auto part) { return __shfl_down_sync(mask(), part, delta, Size); });
  }
  template <class T> __device__ static T shfl_xor(T value, int bits)
  {
    return by_words(value, [=](auto part) { return __shfl_xor_sync(mask(), part, bits, Size); });
  }
};

/* Blocks arrive at a counter, and the last one lets the rest go. */
struct grid_group {
  __device__ static unsigned num_blocks()
  {
    return gridDim.x * gridDim.y * gridDim.z;
  }
  __device__ static unsigned block_rank()
  {
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static unsigned size()
  {
    return num_blocks() * thread_block::size();
  }
  __device__ static unsigned num_threads()
  {
    return size();
  }
  __device__ static unsigned thread_rank()
  {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static void sync()
  {
    static unsigned grid_arrivals, grid_round;
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      unsigned round = atomicAdd(&grid_round, 0);
      __threadfence();
      if (atomicInc(&grid_arrivals, num_blocks() - 1) == num_blocks() - 1) {
        __threadfence();
        atomicAdd(&grid_round, 1);
      }
      while (atomicAdd(&grid_round, 0) == round) {
      }
      __threadfence();
    }
    __syncthreads();
  }
};

template <class T> struct plus {
  __device__ T operator()(T a, T b) const
  {
    return a + b;
  }
};

template <class Tile, class T, class Add = plus<T>>
__device__ T inclusive_scan(const Tile &tile, T value, Add add = {})
{
  for (unsigned distance = 1; distance < tile.size(); distance *= 2) {
    T left = tile.shfl_up(value, distance);
    if (tile.thread_rank() >= distance)
      value = add(left, value);
  }
  return value;
}
template <class Tile, class T, class Add = plus<T>>
__device__ T exclusive_scan(const Tile &tile, T value, Add add = {})
{
  T left = tile.shfl_up(inclusive_scan(tile, value, add), 1);
  return tile.thread_rank() ? left : T();
}
template <class Tile, class T, class Add> __device__ T reduce(const Tile &tile, T value, Add add)
{
  return tile.shfl(inclusive_scan(tile, value, add), tile.size() - 1);
}

__device__ inline grid_group this_grid()
{
  return {};
}
__device__ inline thread_block this_thread_block()
{
  return {};
}
template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(const thread_block &)
{
  return {};
}
template <class Group> __device__ void sync(const Group &group)
{
  group.sync();
}

} // namespace cooperative_groups
