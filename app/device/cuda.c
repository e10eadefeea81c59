/* The cuda device: each round is one launch through cudart, and a copy back of what it logged. */
#include "device/device.h"

#include "base/error.h"
#include "compile/codegen.h"

#include <cuda_runtime_api.h>
#include <gio/gio.h>

enum { LAUNCH_BLOCK = 128, MAX_LOG_BYTES = 128 << 20, OLDEST_MAJOR = 7 };

typedef struct {
  void *memory;
  size_t size;
} Scratch;

typedef struct {
  Device device;
  Scratch threads, logs;
  GArray *host_threads; /* Thread */
  GArray *host_logs;    /* LogEntry */
} Cuda;

static void check(Device *device, cudaError_t status, const char *call)
{
  if (status != cudaSuccess && !device->error)
    g_set_error(&device->error, UPSWEEP_ERROR, UPSWEEP_ERROR_DEVICE, "%s failed: %s", call,
                cudaGetErrorString(status));
}

#define CALL(device, function, ...)                                                                \
  ((device)->error ? (void)0 : check(device, function(__VA_ARGS__), #function))

static void cuda_load(Device *device, const Program *program, const Kernel *kernel, Code *code)
{
  if (device->error)
    return;
  g_autoptr(GBytes) runtime =
      g_resources_lookup_data("/upsweep/device/runtime-gpu.bc", 0, &device->error);
  g_autoptr(GBytes) ptx =
      runtime ? codegen_ptx(program, kernel, runtime, &code->footprint, &device->error) : NULL;
  CALL(device, cudaLibraryLoadData, (cudaLibrary_t *)&code->library, g_bytes_get_data(ptx, NULL),
       NULL, NULL, 0, NULL, NULL, 0);
  CALL(device, cudaLibraryGetKernel, (cudaKernel_t *)&code->entry, code->library, "upsweep_round");
}

static void cuda_unload(Code *code)
{
  if (code->library && cudaLibraryUnload(code->library) != cudaSuccess)
    g_debug("cudaLibraryUnload failed: %s", cudaGetErrorString(cudaGetLastError()));
}

static void cuda_clear(Device *device, void *memory, size_t size)
{
  CALL(device, cudaMemset, memory, 0, size);
}

static void *cuda_allocate(Device *device, size_t size)
{
  void *memory = NULL;
  cudaError_t status = device->error ? cudaSuccess : cudaMalloc(&memory, MAX(size, 1));
  if (status == cudaErrorMemoryAllocation)
    return NULL;
  check(device, status, "cudaMalloc");
  cuda_clear(device, memory, size);
  return memory;
}

static void cuda_release(Device *device, void *memory)
{
  CALL(device, cudaFree, memory);
}

static void cuda_write(Device *device, void *to, const void *from, size_t size)
{
  CALL(device, cudaMemcpy, to, from, size, cudaMemcpyHostToDevice);
}

static void cuda_read(Device *device, void *to, const void *from, size_t size)
{
  CALL(device, cudaMemcpy, to, from, size, cudaMemcpyDeviceToHost);
}

static void *reserve(Device *device, Scratch *scratch, size_t size)
{
  if (scratch->size < size) {
    cuda_release(device, scratch->memory);
    *scratch = (Scratch){.size = size};
    CALL(device, cudaMalloc, &scratch->memory, size);
  }
  return scratch->memory;
}

static void run_batch(Cuda *cuda, const Round *round, Thread **threads, uint32_t count)
{
  Device *device = &cuda->device;
  size_t pitch = round->code->footprint.log_entries * sizeof(LogEntry);
  Thread *on_device = reserve(device, &cuda->threads, count * sizeof(Thread));
  char *logs = reserve(device, &cuda->logs, count * pitch);
  if (device->error)
    return;
  Thread *copies = (Thread *)g_array_set_size(cuda->host_threads, count)->data;
  for (uint32_t i = 0; i < count; i++) {
    copies[i] = *threads[i];
    copies[i].log = (LogEntry *)(logs + (i * pitch));
  }

  dim3 grid = {round->in_order ? 1 : (count + LAUNCH_BLOCK - 1) / LAUNCH_BLOCK, 1, 1};
  dim3 block = {round->in_order ? 1 : LAUNCH_BLOCK, 1, 1};
  void *arguments[] = {(void *)&on_device, &count};
  cuda_write(device, on_device, copies, count * sizeof(Thread));
  CALL(device, cudaLaunchKernel, round->code->entry, grid, block, arguments, 0, NULL);
  cuda_read(device, copies, on_device, count * sizeof(Thread));

  size_t longest = 0;
  for (uint32_t i = 0; i < count; i++)
    longest = MAX(longest, copies[i].logged);
  LogEntry *entries = (LogEntry *)g_array_set_size(cuda->host_logs, (count * longest) + 1)->data;
  size_t width = longest * sizeof(LogEntry);
  if (width)
    CALL(device, cudaMemcpy2D, entries, width, logs, pitch, width, count, cudaMemcpyDeviceToHost);
  for (uint32_t i = 0; i < count && !device->error; i++) {
    *threads[i] = copies[i];
    round->on_stopped(round->data, threads[i], entries + (i * longest));
  }
}

static void cuda_run(Device *device, const Round *round)
{
  size_t most = MAX(1, MAX_LOG_BYTES / (round->code->footprint.log_entries * sizeof(LogEntry)));
  for (size_t first = 0; first < round->count; first += most)
    run_batch((Cuda *)device, round, round->threads + first, MIN(most, round->count - first));
}

static void cuda_finish(Device *device)
{
  Cuda *cuda = (Cuda *)device;
  cuda_release(device, cuda->threads.memory);
  cuda_release(device, cuda->logs.memory);
  g_array_unref(cuda->host_threads);
  g_array_unref(cuda->host_logs);
}

/* Returns why no GPU can be used, or NULL when one has been started. */
static char *start_gpu(struct cudaDeviceProp *properties)
{
  int driver = 0;
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice || cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    return g_strdup("no NVIDIA GPU found");
  if (status == cudaErrorInsufficientDriver)
    return g_strdup_printf("the NVIDIA driver is for CUDA %d.%d, and this build needs %d",
                           driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);

  for (int gpu = 0; gpu < count; gpu++) {
    status = cudaGetDeviceProperties(properties, gpu);
    if (status != cudaSuccess || properties->major < OLDEST_MAJOR)
      continue;
    status = cudaSetDevice(gpu);
    if (status == cudaSuccess)
      return NULL;
  }
  if (status == cudaSuccess)
    return g_strdup_printf("no GPU of compute capability %d.0 or later found", OLDEST_MAJOR);
  return g_strdup_printf("CUDA did not start: %s", cudaGetErrorString(status));
}

Device *device_open_cuda(GError **error)
{
  struct cudaDeviceProp properties = {0};
  g_autofree char *problem = start_gpu(&properties);
  if (problem) {
    g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_DEVICE, problem);
    return NULL;
  }
  Cuda *cuda = g_new(Cuda, 1);
  *cuda = (Cuda){.device = {.kind = DEVICE_CUDA,
                            .name = g_strdup(properties.name),
                            .preferred_threads = 1 << 15,
                            .load = cuda_load,
                            .unload = cuda_unload,
                            .run = cuda_run,
                            .allocate = cuda_allocate,
                            .release = cuda_release,
                            .clear = cuda_clear,
                            .write = cuda_write,
                            .read = cuda_read,
                            .finish = cuda_finish},
                 .host_threads = g_array_new(FALSE, FALSE, sizeof(Thread)),
                 .host_logs = g_array_new(FALSE, FALSE, sizeof(LogEntry))};
  return &cuda->device;
}
