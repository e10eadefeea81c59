// A lab that takes its data from libwb, and scans floats with a fixed block.
#include <wb.h>
#define BLOCK_SIZE 16

__global__ void scan(float *input, float *output, int len)
{
  __shared__ float part[2 * BLOCK_SIZE];
  for (int i = threadIdx.x; i < 2 * BLOCK_SIZE; i += BLOCK_SIZE)
    part[i] = FAULT || i < len ? input[i] : 0;
  for (int half = 1; half <= BLOCK_SIZE; half *= 2) {
    __syncthreads();
    int edge = threadIdx.x / half * 2 * half + half;
    part[edge + threadIdx.x % half] += part[edge - 1];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < len; i += BLOCK_SIZE)
    output[i] = part[i];
}

int main(int argc, char **argv)
{
  int count;
  wbArg_t args = wbArg_read(argc, argv);
  float *values = (float *)wbImport(wbArg_getInputFile(args, 0), &count), *in, *out;
  wbLog(TRACE, "Scanning ", count, " numbers");
  wbTime_start(GPU, "Scanning");
  cudaMalloc(&in, count * sizeof(float));
  cudaMalloc(&out, count * sizeof(float));
  cudaMemcpy(in, values, count * sizeof(float), cudaMemcpyHostToDevice);
  dim3 gridDim(1), blockDim(BLOCK_SIZE);
  scan<<<gridDim, blockDim>>>(in, out, count);
  cudaMemcpy(values, out, count * sizeof(float), cudaMemcpyDeviceToHost);
  wbTime_stop(GPU, "Scanning");
  wbSolution(args, values, count);
  cudaFree(in);
  cudaFree(out);
}
