/* What the probe in a program that runs as written tells the worker. Each is a WIRE_CALL with this
 * name; a call with any other name is the first CUDA function to fail, with its code and words. */
#pragma once

/* First of all: an error code, the driver's and the runtime's versions, and the code's words or
 * else the GPU's name. The answer says whether any launch is overridden. */
#define PROBE_DEVICE "device"

/* The launch's number, which of its numbers this is, and its value. The answer replaces it. */
#define PROBE_LAUNCH "launch"
enum { PROBE_LAUNCH_NUMBERS = 7 }; /* grid, block and shared bytes */

#define PROBE_OUTPUT "output" /* the bits of a bare kernel's next result */
#define PROBE_AT_EXIT "exit"  /* an error that the program never asked for */

#define PROBE_WATCHED(X)                                                                           \
  X(cudaMalloc)                                                                                    \
  X(cudaMallocManaged)                                                                             \
  X(cudaMemcpy)                                                                                    \
  X(cudaMemcpyAsync)                                                                               \
  X(cudaMemcpyToSymbol)                                                                            \
  X(cudaMemcpyFromSymbol)                                                                          \
  X(cudaMemset)                                                                                    \
  X(cudaFree)                                                                                      \
  X(cudaDeviceSynchronize)                                                                         \
  X(cudaStreamSynchronize)                                                                         \
  X(cudaEventSynchronize)                                                                          \
  X(cudaGetLastError)                                                                              \
  X(cudaPeekAtLastError)
