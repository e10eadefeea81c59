// Thread t uses cell t * STEP of a shared array.
__global__ void strided(const int *in, int *out)
{
  __shared__ CELL cells[32 * STEP + 1];
  int t = threadIdx.x;
  CELL own = {};
  *(char *)&own = in[t];
  if (STEP > 0 || t == 0)
    cells[t * STEP] = own;
  __syncthreads();
  own = cells[t * STEP];
  out[t] = *(char *)&own;
}
