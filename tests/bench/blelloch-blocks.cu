// Scans each tile of 2048 elements on its own. blelloch-blocks.cl is the same kernel in OpenCL.
__global__ void scan_tiles(const int *in, int *out)
{
  __shared__ int tree[2048];
  int t = threadIdx.x, first = 2048 * blockIdx.x, stride = 1;

  tree[2 * t] = in[first + 2 * t];
  tree[2 * t + 1] = in[first + 2 * t + 1];

  for (int active = 1024; active > 0; active /= 2) {
    __syncthreads();
    int right = stride * (2 * t + 2) - 1;
    if (t < active)
      tree[right] += tree[right - stride];
    stride *= 2;
  }

  if (t == 0)
    tree[2047] = 0;

  for (int active = 1; active < 2048; active *= 2) {
    stride /= 2;
    __syncthreads();
    if (t < active) {
      int right = stride * (2 * t + 2) - 1;
      int carried = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += carried;
    }
  }
  __syncthreads();

  out[first + 2 * t] = tree[2 * t];
  out[first + 2 * t + 1] = tree[2 * t + 1];
}
