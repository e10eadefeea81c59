/* Tries the GPUs in CUDA's own order, which CUDA_VISIBLE_DEVICES narrows and rearranges. */
#include "device/cuda-start.h"

#include "base/error.h"
#include "device/cuda-trouble.h"

#include <cuda_runtime_api.h>

/* The PTX is for sm_70. */
enum { OLDEST_MAJOR = 7, MIN_FREE_BYTES = 64 << 20 };

G_STATIC_ASSERT((int)TROUBLE_OUT_OF_MEMORY == (int)cudaErrorMemoryAllocation);
G_STATIC_ASSERT((int)TROUBLE_STUB_DRIVER == (int)cudaErrorStubLibrary);
G_STATIC_ASSERT((int)TROUBLE_OLD_DRIVER == (int)cudaErrorInsufficientDriver);
G_STATIC_ASSERT((int)TROUBLE_BUSY == (int)cudaErrorDevicesUnavailable);
G_STATIC_ASSERT((int)TROUBLE_NO_DEVICE == (int)cudaErrorNoDevice);
G_STATIC_ASSERT((int)TROUBLE_MIXED_DRIVER == (int)cudaErrorSystemDriverMismatch);

static char *describe(cudaError_t status)
{
  CudaFailure failure = {status, cudaGetErrorString(status), .runtime = CUDART_VERSION};
  if (cudaDriverGetVersion(&failure.driver) != cudaSuccess)
    failure.driver = 0;
  return cuda_trouble_describe(failure);
}

/* A function that the driver lacks is no error to CUDA, only a NULL. */
static void *find_function(const char *name)
{
  void *function = NULL;
#if CUDART_VERSION >= 13000
  cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableLegacyStream, NULL);
#else
  cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableLegacyStream, NULL);
#endif
  return status == cudaSuccess ? function : NULL;
}

static bool find_driver(Driver *driver)
{
  *driver = (Driver){find_function("cuModuleLoadDataEx"), find_function("cuModuleUnload"),
                     find_function("cuModuleGetFunction"), find_function("cuLaunchKernel")};
  return driver->load_module && driver->unload_module && driver->get_function && driver->launch;
}

/* Returns why the current GPU won't do, or NULL. */
static char *inspect_context(Gpu *gpu)
{
  size_t free_bytes = 0;
  cudaError_t status = cudaMemGetInfo(&free_bytes, &(size_t){0});
  if (status != cudaSuccess)
    return describe(status);
  if (free_bytes < MIN_FREE_BYTES)
    return g_strdup_printf("the GPU has too little free memory: %zu MiB, and Upsweep needs %d",
                           free_bytes >> 20, MIN_FREE_BYTES >> 20);
  if (!find_driver(&gpu->driver))
    return g_strdup("the NVIDIA driver offers no way to load and launch a kernel");
  return NULL;
}

/* Returns why it won't do, or NULL once it has been started. */
static char *try_gpu(int number, Gpu *gpu)
{
  struct cudaDeviceProp properties = {0};
  cudaError_t status = cudaGetDeviceProperties(&properties, number);
  if (status != cudaSuccess)
    return describe(status);
  g_strlcpy(gpu->name, properties.name, sizeof gpu->name);
  if (properties.major < OLDEST_MAJOR)
    return g_strdup_printf("the GPU is too old: compute capability %d.%d, and Upsweep needs %d.0",
                           properties.major, properties.minor, OLDEST_MAJOR);

  int has_watchdog = 0;
  status = cudaDeviceGetAttribute(&has_watchdog, cudaDevAttrKernelExecTimeout, number);
  gpu->has_watchdog = has_watchdog;
  if (status == cudaSuccess)
    status = cudaSetDevice(number); /* since CUDA 12, this makes the context */
  if (status != cudaSuccess)
    return describe(status);
  char *problem = inspect_context(gpu);
  if (problem)
    cudaDeviceReset(); /* or the context would keep its memory from others */
  return problem;
}

bool cuda_start(Gpu *gpu, GError **error)
{
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    g_autofree char *problem = describe(status == cudaSuccess ? cudaErrorNoDevice : status);
    g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_DEVICE, problem);
    return false;
  }
  g_autoptr(GString) problems = g_string_new(NULL);
  for (int number = 0; number < count; number++) {
    *gpu = (Gpu){.name = "unnamed"};
    g_autofree char *problem = try_gpu(number, gpu);
    if (!problem)
      return true;
    g_string_append_printf(problems, "%s%s (%s)", number ? "; " : "", problem, gpu->name);
  }
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_DEVICE, problems->str);
  return false;
}
