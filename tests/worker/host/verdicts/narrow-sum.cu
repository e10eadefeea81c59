// The 0 in the launch makes Init an int, so a 64-bit scan is summed in 32 bits.
#include <cstdint>
#include <cstdio>
#define N 512

template <typename T, typename Init> __global__ void exclusiveScan(const T *in, T *out, Init init)
{
  __shared__ Init s[N];
  int t = threadIdx.x;
  s[t] = t == 0 ? init : in[t - 1];
  __syncthreads();
  for (int d = 1; d < N; d *= 2) {
    Init left = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += left;
    __syncthreads();
  }
  out[t] = s[t];
}

int main()
{
  int64_t sizes[N], offsets[N], *in, *out;
  for (int i = 0; i < N; i++)
    sizes[i] = 10000000 + 1000 * i;
  cudaMalloc(&in, sizeof sizes);
  cudaMalloc(&out, sizeof offsets);
  cudaMemcpy(in, sizes, sizeof sizes, cudaMemcpyHostToDevice);
  exclusiveScan<<<1, N>>>(in, out, 0);
  cudaMemcpy(offsets, out, sizeof offsets, cudaMemcpyDeviceToHost);
  int bad = 0;
  int64_t sum = 0;
  for (int i = 0; i < N; i++) {
    bad += offsets[i] != sum;
    sum += sizes[i];
  }
  puts(bad ? "WRONG" : "OK");
  cudaFree(in);
  cudaFree(out);
  return bad != 0;
}
