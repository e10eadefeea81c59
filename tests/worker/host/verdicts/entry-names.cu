// prefix_sums is the scan.
__global__ void prefix_sums(const int *in, int *out)
{
  int sum = 0;
  for (int i = 0; i <= threadIdx.x; i++)
    sum += in[i];
  out[threadIdx.x] = sum;
}

__global__ void scan_helper(const int *in, int *out)
{
  out[threadIdx.x] = in[threadIdx.x];
}
