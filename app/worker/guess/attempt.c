/* Hands an entry to app/host, or plans and runs a bare kernel's calls. */
#include "guess/attempt.h"

#include "base/error.h"
#include "explain/report.h"
#include "host/native/as-written.h"
#include "setup/expression.h"

static bool find_sizes(const Setup *setup, BareKernel *bare, GError **error)
{
  bare->n = bare->padded_n = setup->data.n;
  if (setup->entry.pad &&
      !expression_evaluate(setup->entry.pad, setup->data.n, &bare->padded_n, error))
    return false;
  if (bare->n >= 1 && bare->padded_n >= bare->n && bare->padded_n <= SETUP_MAX_N)
    return true;
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
              "n can be from 1 to %d, and the padded size from n to that.", SETUP_MAX_N);
  return false;
}

static GArray *plan_bare_kernel(const Bench *bench, const Kernel *kernel, const Setup *setup,
                                Trace *trace, GError **error)
{
  Compiled *compiled = bench->compiled;
  BareKernel bare = {.program = compiled->program, .setup = setup};
  bare.kernel = kernel ? kernel : bare_kernel_choose(compiled->program, setup, error);
  if (!bare.kernel || !find_sizes(setup, &bare, error))
    return NULL;
  if (bare.kernel->refusal) {
    g_propagate_error(error, g_error_copy(bare.kernel->refusal));
    return NULL;
  }
  const LaunchShape *shape =
      compiled_shape(compiled, bench->cpu, bench->platform.model, &bare, error);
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

static void add_if_other_scan(GString *others, const char *name, const Trace *trace)
{
  if (program_name_score(name) > 0 && !g_str_equal(name, trace->run.entry))
    g_string_append_printf(others, "%s%s", others->len ? ", " : "", name);
}

/* A verdict on one kernel or function must not be taken for one on the file. */
static void note_other_scans(const Compiled *compiled, Trace *trace)
{
  g_autoptr(GString) others = g_string_new(NULL);
  const GPtrArray *kernels = compiled->program->kernels;
  for (unsigned i = 0; trace->run.entry_kind == ENTRY_KERNEL && i < kernels->len; i++)
    add_if_other_scan(others, ((Kernel *)kernels->pdata[i])->name, trace);
  for (unsigned i = 0; trace->run.entry_kind == ENTRY_FUNCTION && i < compiled->host->entries->len;
       i++) {
    const HostEntry *entry = compiled->host->entries->pdata[i];
    if (entry->is_outermost && host_entry_takes_array(entry))
      add_if_other_scan(others, entry->name, trace);
  }
  if (others->len)
    trace_add_note(trace, "Only %s is run. Other entries: %s.", trace->run.entry, others->str);
}

static bool run_host_code(const Bench *bench, Target target, const Setup *setup, Request request,
                          Attempt *attempt)
{
  Compiled *compiled = bench->compiled;
  HostEntry *entry = target.host;
  Trace *trace = attempt->trace;
  GError **error = &attempt->error;
  if (request.record == RECORD_AS_WRITTEN && host_entry_is_main(entry))
    return as_written_run(setup, NULL, trace, error);
  if (request.record == RECORD_AS_WRITTEN) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_UNSUPPORTED,
                "Only main or a kernel can run as written, and %s is neither.", entry->name);
    return false;
  }
  BareKernel sizes = {.n = setup->data.n, .padded_n = setup->data.n};
  if (!host_entry_is_main(entry) && !find_sizes(setup, &sizes, error))
    return false;
  trace->run.n = sizes.n;
  trace->run.padded_n = sizes.padded_n;
  unsigned sources = compiled->host->headers->len;
  HostJob job = {&bench->platform, compiled->host, entry, setup, request, target.is_hurried};
  bool ok = host_run(&job, trace, &attempt->setback, error);
  if (!ok && entry->error && compiled->notes) { /* what it lacks may be what was left out */
    g_autofree char *message = (*error)->message;
    (*error)->message = g_strconcat(message, "\n", compiled->notes, NULL);
  }
  if (ok && !host_entry_is_main(entry))
    trace_qualify_first_error(
        trace,
        "The call of %s is our guess: if it needs other arguments, or something "
        "set up first, give those or a main.",
        entry->name);
  if (compiled->host->headers->len != sources) /* the link took in more */
    compiled_watch_headers(compiled);
  return ok;
}

static bool run_kernel(const Bench *bench, const Kernel *kernel, const Setup *setup,
                       Request request, Trace *trace, GError **error)
{
  const Platform *platform = &bench->platform;
  const HostCode *host = bench->compiled->host;
  if (host && !host->module && (!setup->entry.name || g_str_equal(setup->entry.name, "main"))) {
    g_propagate_error(error, g_error_copy(host->error));
    return false;
  }

  g_autoptr(GArray) calls = plan_bare_kernel(bench, kernel, setup, trace, error);
  if (!calls)
    return false;
  if (request.record == RECORD_AS_WRITTEN)
    return as_written_run(setup, calls, trace, error);
  Inquiry inquiry = {
      .platform = *platform, .calls = calls, .request = request, .expect = setup->data.expect};
  Plan plan = inquiry_plan(request);
  Execution *execution = execution_run(platform, &plan, calls, error);
  if (!execution || !inquiry_conclude(&inquiry, execution, trace, error))
    return false;

  if (!setup->launch.block)
    trace_qualify_first_error(trace, "The block size, %s, is our guess: set it if yours differs.",
                              trace->run.block);
  return true;
}

Attempt attempt_run(const Bench *bench, Target target, const Setup *setup, Request request)
{
  Attempt attempt = {.trace = trace_new()};
  Trace *trace = attempt.trace;
  trace->run.file = trace_keep(trace, setup->source.file);
  trace->run.device = bench->platform.device->kind;
  trace->run.device_name = trace_keep(trace, bench->platform.device->name);
  trace->run.notes = trace_keep(trace, bench->compiled->notes);
  list_entries(bench->compiled, trace);
  bool has_run = target.host
                     ? run_host_code(bench, target, setup, request, &attempt)
                     : run_kernel(bench, target.kernel, setup, request, trace, &attempt.error);
  if (has_run && !setup->entry.name && request.record != RECORD_AS_WRITTEN)
    note_other_scans(bench->compiled, trace);
  if (has_run)
    return attempt;
  offer_entries(trace, attempt.error);
  trace_unref(trace);
  return (Attempt){.error = attempt.error};
}

void attempt_clear(Attempt *attempt)
{
  g_clear_pointer(&attempt->trace, trace_unref);
  g_clear_error(&attempt->error);
}
