// run: -n 16
// also: --entry scan<unsigned> -n 16
// also: --entry scan<long\ long> -n 64
// also: --entry scan<float> -n 64 --input 0.1,-2.5,1e3
// also: --entry scan<double> -n 64
// result: proved
namespace tools {
template <class T> __device__ void exchange(T &a, T &b)
{
  T kept = a;
  a = b;
  b += kept;
}
}

template <typename T> __global__ void scan(size_t length, T *data)
{
  extern __shared__ __align__(8) unsigned char raw[];
  T *cells = reinterpret_cast<T *>(raw);
  unsigned t = threadIdx.x;
  cells[t] = data[t];
  cells[t + length / 2] = data[t + length / 2];
  for (unsigned span = 2; span <= length; span <<= 1) {
    __syncthreads();
    if (t < length / span)
      cells[(t + 1) * span - 1] += cells[(t + 1) * span - 1 - span / 2];
  }
  if (t == 0)
    cells[length - 1] = 0;
  for (unsigned span = length; span >= 2; span >>= 1) {
    __syncthreads();
    if (t < length / span)
      tools::exchange(cells[(t + 1) * span - 1 - span / 2], cells[(t + 1) * span - 1]);
  }
  __syncthreads();
  data[t] = cells[t];
  data[t + length / 2] = cells[t + length / 2];
}
// says: Right for every input
