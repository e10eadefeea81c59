// The loop over the bits of a count stops one short, so two warps get the same start.
#include <cstdio>
#define N 256
#define FULL 0xffffffffu

__global__ void keepPositive(const int *in, int *out, int *count)
{
  __shared__ int start[32];
  int t = threadIdx.x, lane = t % 32, warp = t / 32;
  unsigned below = (1u << lane) - 1;
  bool keep = in[t] > 0;
  unsigned votes = __ballot_sync(FULL, keep);
  if (lane == 0)
    start[warp] = __popc(votes);
  __syncthreads();
  if (warp == 0) {
    int kept = lane < N / 32 ? start[lane] : 0, before = 0;
    for (int bit = 0; bit < 5; bit++)
      before += __popc(__ballot_sync(FULL, (kept >> bit) & 1) & below) << bit;
    start[lane] = before;
    if (lane == N / 32 - 1)
      *count = before + kept;
  }
  __syncthreads();
  if (keep)
    out[start[warp] + __popc(votes & below)] = in[t];
}

int main()
{
  int h[N], r[N], want[N], m = 0, got, *in, *out, *count;
  for (int i = 0; i < N; i++)
    h[i] = i % 50 == 7 ? -1 : i + 1;
  for (int i = 0; i < N; i++)
    if (h[i] > 0)
      want[m++] = h[i];
  cudaMalloc(&in, sizeof h);
  cudaMalloc(&out, sizeof r);
  cudaMalloc(&count, sizeof(int));
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  keepPositive<<<1, N>>>(in, out, count);
  cudaMemcpy(&got, count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(r, out, got * sizeof(int), cudaMemcpyDeviceToHost);
  int bad = got != m;
  for (int i = 0; i < m && !bad; i++)
    bad = r[i] != want[i];
  puts(bad ? "WRONG" : "OK");
  cudaFree(in);
  cudaFree(out);
  cudaFree(count);
  return bad;
}
