// Thread t uses cell t * STEP of a shared array.
__global__ void strided(const int *in, int *out)
{
  __shared__ CELL cells[32 * 33];
  int t = threadIdx.x;
  if (STEP > 0 || t == 0)
    cells[t * STEP] = in[t];
  __syncthreads();
  out[t] = cells[t * STEP];
}
