// run: -n 8 --block 1
// finds: error misaligned array=in lines=6
// says: It starts at byte 4, and its type needs a multiple of 16
__global__ void quad(const int *in, int *out)
{
  int4 four = *(const int4 *)(in + (FIXED ? 4 : 1));
  out[0] = four.w;
}
// result: unchecked
