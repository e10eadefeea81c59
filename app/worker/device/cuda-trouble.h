/* Says why CUDA can't be used, as a clause that can follow "CPU emulation, ". It needs no toolkit,
 * since a program that nvcc has built reports the same codes. The caller frees the results. */
#pragma once

/* The values of cudaError_t whose own words would mislead, or not say what to do. */
typedef enum {
  TROUBLE_OUT_OF_MEMORY = 2,
  TROUBLE_STUB_DRIVER = 34,
  TROUBLE_OLD_DRIVER = 35, /* or none at all */
  TROUBLE_BUSY = 46,
  TROUBLE_NO_DEVICE = 100,
  TROUBLE_MIXED_DRIVER = 803,
} CudaTrouble;

typedef struct {
  int code;            /* a cudaError_t */
  const char *words;   /* CUDA's own for it */
  int driver, runtime; /* as 1000 * major + 10 * minor; a driver of 0 is none */
} CudaFailure;

/* For a failure to count the GPUs, or to make a context on one. */
char *cuda_trouble_describe(CudaFailure failure);
