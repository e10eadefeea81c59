/* Takes all of the first GPU's memory but for so many MiB, says so, and holds it until its standard
 * input ends. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
  size_t spare = argc > 1 ? strtoull(argv[1], NULL, 10) << 20 : 0;
  size_t free_bytes = 0;
  size_t total = 0;
  for (size_t piece = (size_t)1 << 34; piece >= 2 << 20;) {
    void *memory = NULL;
    if (cudaMemGetInfo(&free_bytes, &total) != cudaSuccess)
      return EXIT_FAILURE;
    if (free_bytes < spare + piece || cudaMalloc(&memory, piece) != cudaSuccess)
      piece /= 2;
  }
  printf("%zu MiB are left\n", free_bytes >> 20);
  fflush(stdout);
  getchar();
  return EXIT_SUCCESS;
}
