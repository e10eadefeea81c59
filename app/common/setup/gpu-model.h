/* The GPUs whose limits a run can be held to. */
#pragma once

#include "trace/trace.h"

typedef struct {
  const char *id;   /* "h100" */
  const char *name; /* "H100" */
  int major, minor; /* compute capability */
  int64_t max_threads;
  Dim3 max_block, max_grid;
  int64_t max_shared_bytes, max_shared_bytes_opt_in;
  int64_t memory_bytes;
  int banks;
  int64_t processors, clock_khz; /* only for cudaGetDeviceProperties */
} GpuModel;

/* The models in turn, the default first; NULL past the last. */
const GpuModel *gpu_model_at(unsigned index);

/* NULL finds the default. */
const GpuModel *gpu_model_find(const char *id, GError **error);

/* Returns FIELD_NONE if the model accepts the launch. Otherwise `reason` gets a sentence that
 * names the limit; free it. `shared_bytes` is static and dynamic together. */
LaunchField gpu_model_refuses(const GpuModel *model, Dim3 grid, Dim3 block, int64_t shared_bytes,
                              char **reason);
