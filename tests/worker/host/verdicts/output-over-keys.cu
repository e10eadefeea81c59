// The output overwrites keys that the next block still reads.
#include <cstdio>
#define BLOCK 128
#define BLOCKS 8
#define N (BLOCK * BLOCKS)

// Pass 0 records each tile's last running sum; pass 1 adds what earlier tiles carry in.
__global__ void scanByKey(const int *keys, const int *vals, int *out, int *tileSum, int *tileHead,
                          int pass)
{
  __shared__ int s[BLOCK], head[BLOCK];
  int t = threadIdx.x, b = blockIdx.x, i = b * BLOCK + t;
  s[t] = vals[i];
  head[t] = i == 0 || keys[i] != keys[i - 1];
  __syncthreads();
  for (int d = 1; d < BLOCK; d *= 2) {
    int left = t >= d && !head[t] ? s[t - d] : 0, h = t >= d ? head[t - d] : 0;
    __syncthreads();
    s[t] += left;
    head[t] |= h;
    __syncthreads();
  }
  if (pass == 0) {
    if (t == BLOCK - 1) {
      tileSum[b] = s[t];
      tileHead[b] = head[t];
    }
    return;
  }
  int v = s[t];
  for (int p = b - 1, done = head[t]; !done; done = tileHead[p--])
    v += tileSum[p];
  out[i] = v;
}

int main()
{
  int k[N], v[N], r[N], *keys, *vals, *tileSum, *tileHead;
  for (int i = 0; i < N; i++) {
    k[i] = 5000 + i / 300;
    v[i] = 1 + i % 3;
  }
  cudaMalloc(&keys, sizeof k);
  cudaMalloc(&vals, sizeof v);
  cudaMalloc(&tileSum, BLOCKS * sizeof(int));
  cudaMalloc(&tileHead, BLOCKS * sizeof(int));
  cudaMemcpy(keys, k, sizeof k, cudaMemcpyHostToDevice);
  cudaMemcpy(vals, v, sizeof v, cudaMemcpyHostToDevice);
  int *out = keys; // in place, to save memory
  for (int pass = 0; pass < 2; pass++)
    scanByKey<<<BLOCKS, BLOCK>>>(keys, vals, out, tileSum, tileHead, pass);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  int bad = 0;
  for (int i = 0, sum = 0; i < N; i++)
    bad += r[i] != (sum = i && k[i] == k[i - 1] ? sum + v[i] : v[i]);
  puts(bad ? "WRONG" : "OK");
  cudaFree(keys);
  cudaFree(vals);
  cudaFree(tileSum);
  cudaFree(tileHead);
  return bad != 0;
}
