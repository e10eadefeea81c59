/* Keeps the devices and the compiled sources between runs. */
#include "service.h"

#include "guess/search.h"

struct Engine {
  Device *devices[DEVICE_CUDA + 1];
  GError *cuda_error;
  Shelf shelf;
};

Engine *engine_new(void)
{
  Engine *engine = g_new0(Engine, 1);
  engine->devices[DEVICE_CPU] = device_open_cpu();
  engine->shelf.devices = engine->devices;
  return engine;
}

void engine_free(Engine *engine)
{
  shelf_clear(&engine->shelf);
  device_free(engine->devices[DEVICE_CPU]);
  g_clear_pointer(&engine->devices[DEVICE_CUDA], device_free);
  g_clear_error(&engine->cuda_error);
  g_free(engine);
}

/* `auto` is the CPU here: it answers before CUDA has even started. The window asks for both. */
static Device *open_device(Engine *engine, DeviceChoice choice, GError **error)
{
  if (choice != DEVICE_CUDA)
    return engine->devices[DEVICE_CPU];
  if (!engine->devices[DEVICE_CUDA] && !engine->cuda_error)
    engine->devices[DEVICE_CUDA] = device_open_cuda(&engine->cuda_error);
  if (engine->cuda_error)
    g_propagate_error(error, g_error_copy(engine->cuda_error));
  return engine->devices[DEVICE_CUDA];
}

Trace *engine_run(Engine *engine, const Setup *setup, Request request, GError **error)
{
  const GpuModel *model = gpu_model_find(setup->hardware.gpu_model, error);
  DeviceChoice choice = request.record == RECORD_AS_WRITTEN ? DEVICE_CPU : setup->hardware.device;
  Device *device = model ? open_device(engine, choice, error) : NULL;
  Compiled *compiled = device ? shelf_find(&engine->shelf, setup, error) : NULL;
  if (!compiled)
    return NULL;

  Bench bench = {{device, compiled->program, model, compiled->codes[device->kind]},
                 engine->devices[DEVICE_CPU],
                 compiled};
  return entry_search_run(&bench, setup, request, error);
}
