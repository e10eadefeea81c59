// An inclusive scan that swaps two shared arrays. -D ELEMENT=float changes its elements.
#ifndef ELEMENT
#define ELEMENT int
#endif

__global__ void ping_pong(const ELEMENT *in, ELEMENT *out, int n)
{
  __shared__ ELEMENT ping[256], pong[256];
  ELEMENT *from = ping, *to = pong;
  int t = threadIdx.x;
  from[t] = in[t];
  for (int d = 1; d < n; d *= 2) {
    __syncthreads();
    to[t] = t >= d ? from[t] + from[t - d] : from[t];
    ELEMENT *swap = from;
    from = to;
    to = swap;
  }
  __syncthreads();
  out[t] = from[t];
}
