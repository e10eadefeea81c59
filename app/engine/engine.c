/* Keeps the devices between runs, and puts one run together. */
#include "engine/engine.h"

#include "base/error.h"
#include "engine/compiled.h"
#include "engine/inquiry.h"
#include "host/as-written.h"
#include "host/host-run.h"
#include "setup/expression.h"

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

static bool find_sizes(const Setup *setup, BareKernel *bare, GError **error)
{
  bare->n = bare->padded_n = setup->n;
  if (setup->pad && !expression_evaluate(setup->pad, setup->n, &bare->padded_n, error))
    return false;
  if (bare->n >= 1 && bare->padded_n >= bare->n && bare->padded_n <= SETUP_MAX_N)
    return true;
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
              "n can be from 1 to %d, and the padded size from n to that.", SETUP_MAX_N);
  return false;
}

static GArray *plan_bare_kernel(Engine *engine, Compiled *compiled, const GpuModel *model,
                                const Setup *setup, Trace *trace, GError **error)
{
  BareKernel bare = {.program = compiled->program, .setup = setup};
  bare.kernel = bare_kernel_choose(compiled->program, setup, error);
  if (!bare.kernel || !find_sizes(setup, &bare, error))
    return NULL;
  if (bare.kernel->refusal) {
    g_propagate_error(error, g_error_copy(bare.kernel->refusal));
    return NULL;
  }
  const LaunchShape *shape =
      compiled_shape(compiled, engine->devices[DEVICE_CPU], model, &bare, error);
  g_autoptr(GString) roles = g_string_new(NULL);
  GArray *calls = shape ? bare_kernel_calls(&bare, shape, roles, error) : NULL;
  if (!calls)
    return NULL;
  Run *run = &trace->run;
  run->entry = trace_keep(trace, bare.kernel->name);
  run->n = bare.n;
  run->padded_n = bare.padded_n;
  run->grid = trace_keep(trace, shape->grid);
  run->block = trace_keep(trace, shape->block);
  run->shared = trace_keep(trace, shape->shared);
  run->arguments = trace_keep(trace, roles->str);
  return calls;
}

static void list_entries(const Compiled *compiled, Trace *trace)
{
  g_autofree char *kernels = bare_kernel_names(compiled->program);
  g_autoptr(GString) entries = g_string_new(NULL);
  for (unsigned i = 0; compiled->host && i < compiled->host->entries->len; i++) {
    const HostEntry *entry = g_ptr_array_index(compiled->host->entries, i);
    if (entry->parameters || host_entry_is_main(entry))
      g_string_append_printf(entries, "%s%s", entries->len ? ", " : "", entry->name);
  }
  trace->run.kernels = *kernels ? trace_keep(trace, kernels) : NULL;
  trace->run.entries =
      trace_printf(trace, "%s%s%s", entries->str, entries->len && *kernels ? ", " : "", kernels);
}

/* An error that lists the kernels to choose from also lists the host code. */
static void offer_entries(const Trace *trace, GError *error)
{
  const char *kernels = trace->run.kernels;
  if (!kernels || error->domain != UPSWEEP_ERROR)
    return;
  g_autoptr(GString) message = g_string_new(error->message);
  g_autofree char *choice = g_strdup_printf("--entry: %s.", kernels);
  if (g_str_has_suffix(message->str, choice))
    g_string_printf(message, "%.*s--entry: %s.", (int)(message->len - strlen(choice)),
                    error->message, trace->run.entries);
  if (error->code == UPSWEEP_ERROR_PERMISSION || error->code == UPSWEEP_ERROR_NO_SANDBOX)
    g_string_append_printf(message, "\nKernels: %s", kernels);
  g_free(error->message);
  error->message = g_strdup(message->str);
}

static bool run_host_code(const Platform *platform, Compiled *compiled, const HostEntry *entry,
                          const Setup *setup, Request request, Trace *trace, GError **error)
{
  if (request.record == RECORD_AS_WRITTEN && host_entry_is_main(entry))
    return as_written_run(setup, NULL, trace, error);
  if (request.record == RECORD_AS_WRITTEN) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_UNSUPPORTED,
                "Only main or a kernel can run as written, and %s is neither.", entry->name);
    return false;
  }
  BareKernel sizes = {.n = setup->n, .padded_n = setup->n};
  if (!host_entry_is_main(entry) && !find_sizes(setup, &sizes, error))
    return false;
  trace->run.n = sizes.n;
  trace->run.padded_n = sizes.padded_n;
  unsigned sources = compiled->host->headers->len;
  bool ok = host_run(platform, compiled->host, entry, setup, request, trace, error);
  if (ok && !host_entry_is_main(entry))
    trace_qualify_first_error(
        trace,
        "The call of %s is our guess: if it needs other arguments, or something "
        "set up first, give those or a main.",
        entry->name);
  if (host_entry_is_main(entry) && (setup->input || setup->pad || setup->arguments))
    trace->run.notes =
        trace_printf(trace,
                     "%s%smain makes its own input, so the input, padding and kernel arguments "
                     "that are set have no effect.",
                     trace->run.notes ? trace->run.notes : "", trace->run.notes ? "\n" : "");
  if (compiled->host->headers->len != sources) /* the link took in more */
    compiled_watch_headers(compiled);
  return ok;
}

static bool run_entry(Engine *engine, const Platform *platform, Compiled *compiled,
                      const Setup *setup, Request request, Trace *trace, GError **error)
{
  const HostCode *host = compiled->host;
  const HostEntry *entry = host ? host_code_choose(host, setup, compiled->program) : NULL;
  if (entry)
    return run_host_code(platform, compiled, entry, setup, request, trace, error);
  if (host && !host->module && (!setup->entry || g_str_equal(setup->entry, "main"))) {
    g_propagate_error(error, g_error_copy(host->error));
    return false;
  }

  g_autoptr(GArray) calls =
      plan_bare_kernel(engine, compiled, platform->model, setup, trace, error);
  if (!calls)
    return false;
  if (request.record == RECORD_AS_WRITTEN)
    return as_written_run(setup, calls, trace, error);
  Inquiry inquiry = {
      .platform = *platform, .calls = calls, .request = request, .expect = setup->expect};
  Plan plan = inquiry_plan(request);
  Execution *execution = execution_run(platform, &plan, calls, error);
  if (!execution || !inquiry_conclude(&inquiry, execution, trace, error))
    return false;
  if (!setup->block)
    trace_qualify_first_error(trace, "The block size, %s, is our guess: set it if yours differs.",
                              trace->run.block);
  return true;
}

Trace *engine_run(Engine *engine, const Setup *setup, Request request, GError **error)
{
  const GpuModel *model = gpu_model_find(setup->gpu_model, error);
  DeviceChoice choice = request.record == RECORD_AS_WRITTEN ? DEVICE_CPU : setup->device;
  Device *device = model ? open_device(engine, choice, error) : NULL;
  Compiled *compiled = device ? shelf_find(&engine->shelf, setup, error) : NULL;
  if (!compiled)
    return NULL;

  g_autoptr(Trace) trace = trace_new();
  trace->run.file = trace_keep(trace, setup->file);
  trace->run.device = device->kind;
  trace->run.device_name = trace_keep(trace, device->name);
  trace->run.notes = trace_keep(trace, compiled->notes);
  list_entries(compiled, trace);
  Platform platform = {device, compiled->program, model, compiled->codes[device->kind]};
  GError *failure = NULL;
  if (run_entry(engine, &platform, compiled, setup, request, trace, &failure))
    return g_steal_pointer(&trace);
  offer_entries(trace, failure);
  g_propagate_error(error, failure);
  return NULL;
}
