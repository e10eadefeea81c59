// run: -n 32 --block 8
// result: proved
struct Pair {
  float4 sums;
  float total;
};

__device__ float plus(float a, float b) { return a + b; }
__device__ float (*chosen)(float, float) = plus;

__device__ Pair scan_four(float4 v)
{
  auto add = [&](float &to, float from) { to = chosen(to, from); };
  add(v.y, v.x);
  add(v.z, v.y);
  add(v.w, v.z);
  return {v, v.w};
}

__global__ void scan(float4 *destination, const float4 *source)
{
  __shared__ Pair pairs[8];
  dim3 place = threadIdx;
  pairs[place.x] = scan_four(source[place.x]);
  __syncthreads();
  float before[2] = {0};
  for (unsigned i = 0; i < place.x; i++)
    before[1] += pairs[i].total;
  float4 v = pairs[place.x].sums;
  destination[place.x] = make_float4(v.x + before[1], v.y + before[1], v.z + before[1], v.w + before[1]);
}
// says: Right for every input
