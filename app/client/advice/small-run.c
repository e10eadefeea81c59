/* Tries the host functions first, since they keep the program's own launches, and then the kernels
 * that the program launched. */
#include "advice/small-run.h"

enum { LEAST_N = 8, READABLE_N = 32, MOST_FUNCTIONS = 3, MOST_ENTRIES = 6 };

/* The merits of a small run, which are added up. */
enum { DRAWS = 1, FITS = 2, AGREES = 4, PERFECT = DRAWS + FITS + AGREES };

bool small_run_is_wanted(const Trace *trace)
{
  return trace->run.n_is_fixed && trace->launches->len > 0 &&
         MAX(trace->run.n, trace->view.threads) > READABLE_N;
}

static void add_entry(GPtrArray *entries, const char *name)
{
  if (entries->len < MOST_ENTRIES &&
      !g_ptr_array_find_with_equal_func(entries, name, g_str_equal, NULL))
    g_ptr_array_add(entries, g_strdup(name));
}

/* Without a sandbox, no host code runs but what the user chose. */
static GPtrArray *list_entries(const Setup *setup, const Trace *trace)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < trace->entries->len && entries->len < MOST_FUNCTIONS; i++) {
    const EntryPoint *entry = trace_entry(trace, i);
    if (setup->permission != HOST_UNSANDBOXED && entry->kind != ENTRY_KERNEL &&
        !g_str_equal(entry->name, trace->run.entry))
      add_entry(entries, entry->name);
  }
  if (trace->view.launch != NONE)
    add_entry(entries, trace_launch(trace, trace->view.launch)->kernel);
  for (unsigned i = 0; i < trace->launches->len; i++)
    add_entry(entries, trace_launch(trace, i)->kernel);
  return entries;
}

/* Errors come first among the findings. */
static int first_error_kind(const Trace *trace)
{
  return trace_count_findings(trace, SEVERITY_ERROR) ? (int)trace_finding(trace, 0)->kind : NONE;
}

static int merit(const Trace *program, const Trace *small)
{
  if (!small || small->steps->len == 0)
    return 0;
  bool agrees = first_error_kind(small) == first_error_kind(program) &&
                (program->verdict.result != RESULT_RIGHT || small->verdict.result == RESULT_RIGHT);
  return DRAWS + (small->view.threads <= READABLE_N ? FITS : 0) + (agrees ? AGREES : 0);
}

Setup *small_run_find(Worker *worker, const Setup *setup, const Trace *trace,
                      GCancellable *cancellable)
{
  g_autoptr(GPtrArray) entries = list_entries(setup, trace);
  g_autoptr(Setup) trial = setup_copy(setup);
  setup_forget_launch(trial);
  trial->hardware.device = DEVICE_CPU;
  Setup *best = NULL;
  int best_merit = 0;
  for (trial->data.n = LEAST_N; trial->data.n <= READABLE_N; trial->data.n *= 2) {
    for (unsigned i = 0; i < entries->len; i++) {
      if (best_merit == PERFECT || g_cancellable_is_cancelled(cancellable))
        return best;
      setup_set(&trial->entry.name, entries->pdata[i]);
      g_autoptr(Trace) small = worker_run(
          worker, trial, (Request){.record = RECORD_DETAIL, .launch = NONE, .block = NONE},
          cancellable, NULL);
      if (merit(trace, small) > best_merit) {
        best_merit = merit(trace, small);
        setup_free(best);
        best = setup_copy(trial);
      }
    }
  }
  return best;
}
