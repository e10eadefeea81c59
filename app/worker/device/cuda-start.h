/* Starts CUDA on the first usable GPU. Only cuda.c needs this. */
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>
#include <glib.h>
#include <stdbool.h>

/* cudart can load PTX only since 12.8, but every 12.x hands out the driver's functions for it. */
typedef struct {
  PFN_cuModuleLoadDataEx_v2010 load_module;
  PFN_cuModuleUnload_v2000 unload_module;
  PFN_cuModuleGetFunction_v2000 get_function;
  PFN_cuLaunchKernel_v4000 launch;
} Driver;

typedef struct {
  char name[256];
  bool has_watchdog; /* it drives a display, so a launch of several seconds is killed */
  Driver driver;
} Gpu;

/* On success the GPU's context is current on this thread, and on no other. The error is an
 * UPSWEEP_ERROR_DEVICE, with a reason for each GPU that was passed over. */
bool cuda_start(Gpu *gpu, GError **error);
