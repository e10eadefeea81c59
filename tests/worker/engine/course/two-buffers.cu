// A homework main that copies the input on the device before each level, and relies on nvcc's includes.
__global__ void add_neighbour(int *sums, const int *before, int reach)
{
  if (threadIdx.x >= reach)
    sums[threadIdx.x] += before[threadIdx.x - reach];
}

int main()
{
  int numbers[8] = {1, 1, 1, 1, 1, 1, 1, 1}, *sums, *before;
  cudaMalloc(&before, sizeof numbers);
  cudaMalloc(&sums, sizeof numbers);
  cudaMemcpy(sums, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  for (int reach = 1; reach < 8; reach *= 2) {
    cudaMemcpy(before, sums, sizeof numbers, cudaMemcpyDeviceToDevice);
    add_neighbour<<<1, 8>>>(sums, FAULT ? sums : before, reach);
  }
  cudaMemcpy(numbers, sums, sizeof numbers, cudaMemcpyDeviceToHost);
  assert(!isnan(numbers[0] * 1.0));
  cudaFree(sums);
  cudaFree(before);
}
