// blelloch-blocks.cu in OpenCL, for Oclgrind.
kernel void scan_tiles(global const int *in, global int *out)
{
  local int tree[2048];
  int t = get_local_id(0), first = 2048 * get_group_id(0), stride = 1;

  tree[2 * t] = in[first + 2 * t];
  tree[2 * t + 1] = in[first + 2 * t + 1];

  for (int active = 1024; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int right = stride * (2 * t + 2) - 1;
    if (t < active)
      tree[right] += tree[right - stride];
    stride *= 2;
  }

  if (t == 0)
    tree[2047] = 0;

  for (int active = 1; active < 2048; active *= 2) {
    stride /= 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < active) {
      int right = stride * (2 * t + 2) - 1;
      int carried = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += carried;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  out[first + 2 * t] = tree[2 * t];
  out[first + 2 * t + 1] = tree[2 * t + 1];
}
