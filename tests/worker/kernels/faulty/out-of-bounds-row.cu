// run: -n 8 --block 8
// finds: error out-of-bounds array=tile lines=8 count=4
// says: each row runs from 0 to 3
__global__ void rows(const int *in, int *out)
{
  __shared__ int tile[2][4];
  int t = threadIdx.x;
  tile[FIXED ? t / 4 : 0][FIXED ? t % 4 : t] = in[t];
  out[t] = 0;
}
// result: unchecked
