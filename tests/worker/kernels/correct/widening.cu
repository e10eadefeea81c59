// run: -n 4 --input 2000000000
// result: proved
// output: 2000000000,4000000000,6000000000,8000000000
__global__ void scan(int count, long long *sums, const int *values)
{
  long long sum = 0;
  for (int i = 0; i <= threadIdx.x && i < count; i++)
    sum += values[i];
  sums[threadIdx.x] = sum;
}
// says: Right for every input
