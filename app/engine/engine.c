/* Keeps devices and compiled programs between runs, and puts one run together. */
#include "engine/engine.h"

#include "base/error.h"
#include "compile/clang.h"
#include "compile/salvage.h"
#include "engine/inquiry.h"
#include "engine/shape-guess.h"
#include "host/as-written.h"
#include "host/host-run.h"
#include "setup/expression.h"

#include <glib/gstdio.h>

/* The search for fixes goes back and forth between a few texts. */
enum { KEPT_PROGRAMS = 3 };

typedef struct {
  char *key;
  char *header_stamps;
  Program *program;
  char *notes;    /* what was left out; nullable */
  HostCode *host; /* NULL if the file has none */
  GHashTable *codes[DEVICE_CUDA + 1];
  char *shape_key;
  LaunchShape shape;
} Compiled;

struct Engine {
  Device *devices[DEVICE_CUDA + 1];
  GError *cuda_error;
  GQueue compiled; /* the latest first */
};

static void unload_codes(Engine *engine, Compiled *compiled, DeviceChoice kind)
{
  GHashTableIter iterator;
  void *code = NULL;
  g_hash_table_iter_init(&iterator, compiled->codes[kind]);
  while (g_hash_table_iter_next(&iterator, NULL, &code))
    engine->devices[kind]->unload(code);
  g_hash_table_unref(compiled->codes[kind]);
}

static void compiled_free(Engine *engine, Compiled *compiled)
{
  unload_codes(engine, compiled, DEVICE_CPU);
  unload_codes(engine, compiled, DEVICE_CUDA);
  program_free(compiled->program);
  g_clear_pointer(&compiled->host, host_code_free);
  launch_shape_clear(&compiled->shape);
  g_free(compiled->notes);
  g_free(compiled->shape_key);
  g_free(compiled->header_stamps);
  g_free(compiled->key);
  g_free(compiled);
}

Engine *engine_new(void)
{
  Engine *engine = g_new0(Engine, 1);
  engine->devices[DEVICE_CPU] = device_open_cpu();
  return engine;
}

void engine_free(Engine *engine)
{
  while (engine->compiled.length)
    compiled_free(engine, g_queue_pop_head(&engine->compiled));
  device_free(engine->devices[DEVICE_CPU]);
  g_clear_pointer(&engine->devices[DEVICE_CUDA], device_free);
  g_clear_error(&engine->cuda_error);
  g_free(engine);
}

static void add_to_key(GString *key, const char *text)
{
  g_string_append_printf(key, "%zu:%s", text ? strlen(text) + 1 : 0, text ? text : "");
}

static void add_list_to_key(GString *key, GStrv list)
{
  for (GStrv item = list; item && *item; item++)
    add_to_key(key, *item);
  add_to_key(key, NULL);
}

static char *stamp_headers(const Compiled *compiled)
{
  GString *stamps = g_string_new(NULL);
  const GPtrArray *lists[] = {compiled->program->headers,
                              compiled->host ? compiled->host->headers : NULL};
  for (size_t list = 0; list < G_N_ELEMENTS(lists) && lists[list]; list++)
    for (unsigned i = 0; i < lists[list]->len; i++) {
      GStatBuf status = {0};
      g_stat(g_ptr_array_index(lists[list], i), &status);
      g_string_append_printf(stamps, "%ld.%ld %ld;", status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                             status.st_size);
    }
  return g_string_free(stamps, FALSE);
}

static void *compile_host_side(void *setup)
{
  return host_code_compile(setup);
}

/* The two sides are compiled at once. */
static Compiled *compile(const Setup *setup, GError **error)
{
  GThread *thread = host_code_may_exist(setup) && clang_prelude_directory()
                        ? g_thread_new("host", compile_host_side, (void *)setup)
                        : NULL;
  Salvage salvage = {0};
  bool has_compiled = salvage_compile(setup, &salvage, error);
  g_autoptr(HostCode) host = thread ? g_thread_join(thread) : NULL;
  if (!has_compiled)
    return NULL;
  if (host && salvage.notes) {
    Setup rest = *setup;
    rest.source = salvage.source;
    rest.include_directories = salvage.include_directories;
    host_code_free(host);
    host = host_code_compile(&rest);
  }
  Compiled *compiled = g_new(Compiled, 1);
  *compiled = (Compiled){.program = g_steal_pointer(&salvage.program),
                         .notes = g_steal_pointer(&salvage.notes),
                         .host = g_steal_pointer(&host)};
  salvage_clear(&salvage);
  compiled->header_stamps = stamp_headers(compiled);
  return compiled;
}

static Compiled *find_compiled(Engine *engine, const Setup *setup, GError **error)
{
  g_autoptr(GString) key = g_string_new(NULL);
  add_list_to_key(key, (char *[]){setup->file, setup->source, NULL});
  add_to_key(key, setup->directory);
  add_to_key(key, setup->entry);
  add_list_to_key(key, setup->include_directories);
  add_list_to_key(key, setup->defines);
  for (GList *link = engine->compiled.head; link; link = link->next) {
    Compiled *compiled = link->data;
    g_autofree char *stamps = stamp_headers(compiled);
    if (g_str_equal(compiled->key, key->str) && g_str_equal(compiled->header_stamps, stamps)) {
      g_queue_unlink(&engine->compiled, link);
      g_queue_push_head_link(&engine->compiled, link);
      return compiled;
    }
  }

  Compiled *compiled = compile(setup, error);
  if (!compiled)
    return NULL;
  compiled->key = g_strdup(key->str);
  for (DeviceChoice kind = DEVICE_CPU; kind <= DEVICE_CUDA; kind++)
    compiled->codes[kind] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_queue_push_head(&engine->compiled, compiled);
  if (engine->compiled.length > KEPT_PROGRAMS)
    compiled_free(engine, g_queue_pop_tail(&engine->compiled));
  return compiled;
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

/* Guesses are made on the CPU, and hold for all sizes up to the same power of two. */
static const LaunchShape *find_shape(Engine *engine, Compiled *compiled, const GpuModel *model,
                                     const BareKernel *bare, GError **error)
{
  const Setup *setup = bare->setup;
  g_autoptr(GString) key = g_string_new(model->id);
  bool is_fixed = setup->block && !strchr(setup->block, 'n');
  g_string_append_printf(key, " %d %" G_GINT64_FORMAT " ", setup->expect,
                         is_fixed ? bare->padded_n : g_bit_storage(bare->padded_n - 1));
  add_to_key(key, setup->grid);
  add_to_key(key, setup->block);
  add_to_key(key, setup->shared);
  add_list_to_key(key, setup->arguments);
  if (g_strcmp0(compiled->shape_key, key->str) == 0)
    return &compiled->shape;

  g_clear_pointer(&compiled->shape_key, g_free);
  launch_shape_clear(&compiled->shape);
  Platform platform = {engine->devices[DEVICE_CPU], compiled->program, model,
                       compiled->codes[DEVICE_CPU]};
  if (!shape_guess(&platform, bare, &compiled->shape, error))
    return NULL;
  compiled->shape_key = g_strdup(key->str);
  return &compiled->shape;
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
  const LaunchShape *shape = find_shape(engine, compiled, model, &bare, error);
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
  if (ok && !host_entry_is_main(entry) && trace_count_findings(trace, SEVERITY_ERROR)) {
    Finding *first = &g_array_index(trace->findings, Finding, 0);
    first->cause =
        trace_printf(trace,
                     "%s%sThe call of %s is our guess: if it needs other arguments, or something "
                     "set up first, give those or a main.",
                     first->cause ? first->cause : "", first->cause ? " " : "", entry->name);
  }
  if (compiled->host->headers->len != sources) { /* the link took in more */
    g_free(compiled->header_stamps);
    compiled->header_stamps = stamp_headers(compiled);
  }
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
  shape_guess_label_findings(setup, trace);
  return true;
}

Trace *engine_run(Engine *engine, const Setup *setup, Request request, GError **error)
{
  const GpuModel *model = gpu_model_find(setup->gpu_model, error);
  DeviceChoice choice = request.record == RECORD_AS_WRITTEN ? DEVICE_CPU : setup->device;
  Device *device = model ? open_device(engine, choice, error) : NULL;
  Compiled *compiled = device ? find_compiled(engine, setup, error) : NULL;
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
