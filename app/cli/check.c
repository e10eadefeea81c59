/* `upsweep check`: runs files side by side, and reports on them in the order given. */
#include "cli.h"

#include "base/text-file.h"
#include "check-report.h"
#include "deadline.h"
#include "options.h"
#include "refusal.h"
#include "runs/pool.h"

#include <stdio.h>

/* Among several files, so that one which hangs cannot hold up the report on the rest. */
enum { DEFAULT_TIME_LIMIT_S = 60, LIMIT_NOT_GIVEN = G_MININT };

typedef struct {
  bool done;
  Trace *trace; /* or else the error */
  GError *error;
  GPtrArray *suggestions;
  Trace *as_written; /* nullable */
  char *outcome;     /* all that is kept once it has been reported */
} FileCheck;

typedef struct {
  const Options *options;
  gboolean json, no_fixes, as_written;
  char *trace_path;
  int time_limit; /* seconds for each file; 0 for none */

  GMutex lock; /* for the rest, and for printing */
  FileCheck *jobs;
  unsigned count, reported;
  Status status;
} Check;

static bool save_trace(const Trace *trace, const char *path, GError **error)
{
  g_autofree char *text = format_trace(trace);
  return text_file_write(path, text, TEXT_FORMAT_PLAIN, error);
}

static void refuse_idle_run(const Trace *trace, GError **error)
{
  enum { PRINTED_BYTES_SHOWN = 2000 };
  const Run *run = &trace->run;
  g_autofree char *printed = g_utf8_make_valid(trace->printed->len ? trace->printed->data : "",
                                               MIN(trace->printed->len, PRINTED_BYTES_SHOWN));
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s launched nothing, and ended with exit code %d.", run->file,
                  trace->exit.code);
  if (*g_strchomp(printed))
    g_string_append_printf(text, "\nIt printed:\n%s", printed);
  if (run->entry_kind == ENTRY_MAIN && !*run->program_arguments)
    g_string_append(text, "\nIf it wants arguments, put them after --.");
  g_autoptr(GString) kernels = g_string_new(NULL);
  for (unsigned i = 0; i < trace->entries->len; i++)
    if (trace_entry(trace, i)->kind == ENTRY_KERNEL)
      cli_list_entry(kernels, trace_entry(trace, i)->name);
  if (kernels->len)
    g_string_append_printf(text, "\nTo run a kernel alone, name it with --entry: %s.",
                           kernels->str);
  error_refuse(error, "%s", text->str);
}

static Trace *run_setup(const Check *check, Worker *worker, const Setup *setup,
                        GCancellable *expired, GError **error)
{
  Request request = {.record = check->trace_path ? RECORD_DETAIL : RECORD_WORDS, .launch = NONE};
  g_autoptr(Trace) trace = worker_run(worker, setup, request, expired, error);
  if (g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_clear_error(error);
    error_refuse(error, "%s was stopped after %d s; --time-limit changes that.", setup->source.file,
                 check->time_limit);
  }
  if (!trace || (check->trace_path && !save_trace(trace, check->trace_path, error)))
    return NULL;
  if (check->options->program_arguments && trace->run.entry_kind != ENTRY_MAIN) {
    error_refuse(error, "%s runs from %s, and arguments are for main.", setup->source.file,
                 trace->run.entry);
    return NULL;
  }
  if (trace->launches->len == 0 && trace->findings->len == 0) {
    refuse_idle_run(trace, error);
    return NULL;
  }
  return g_steal_pointer(&trace);
}

static void run_as_written(Worker *worker, Setup *setup, GCancellable *expired, FileCheck *job)
{
  if (job->trace->run.n_is_fixed) /* for overrides that use n */
    setup->data.n = job->trace->run.n;
  Request request = {.record = RECORD_AS_WRITTEN, .launch = NONE};
  job->as_written = worker_run(worker, setup, request, expired, &job->error);
  if (!job->as_written)
    g_clear_pointer(&job->trace, trace_unref);
}

static Status report(const Check *check, FileCheck *job)
{
  g_autoptr(Trace) trace = g_steal_pointer(&job->trace);
  g_autoptr(GError) error = g_steal_pointer(&job->error);
  g_autoptr(GPtrArray) suggestions = g_steal_pointer(&job->suggestions);
  g_autoptr(Trace) as_written = g_steal_pointer(&job->as_written);
  if (!trace) {
    g_autofree char *text = cli_describe_error(error);
    job->outcome = g_strdup_printf("could not run: %.*s", (int)strcspn(text, "\n"), text);
    return cli_fail_as(check->json, error);
  }
  job->outcome = describe_outcome(trace);
  (check->json ? print_json_report : print_text_report)(trace, suggestions, as_written);
  bool failed =
      trace_count_findings(trace, SEVERITY_ERROR) || trace->verdict.result == RESULT_WRONG;
  return failed ? STATUS_FINDINGS : STATUS_CLEAN;
}

static bool check_file(Worker *worker, unsigned index, void *data)
{
  Check *check = data;
  FileCheck job = {.done = true};
  g_autoptr(Setup) setup = options_open(check->options, check->options->files[index], &job.error);
  g_autoptr(Deadline) deadline = deadline_new(check->time_limit);
  job.trace = setup ? run_setup(check, worker, setup, deadline->expired, &job.error) : NULL;
  if (job.trace && check->as_written)
    run_as_written(worker, setup, deadline->expired, &job);
  if (job.trace && !check->no_fixes)
    job.suggestions = advice_search(worker, setup, job.trace, deadline->expired, NULL);

  g_mutex_lock(&check->lock);
  check->jobs[index] = job;
  while (check->reported < check->count && check->jobs[check->reported].done) {
    Status status = report(check, &check->jobs[check->reported++]);
    check->status = MAX(check->status, status);
    if (check->count > 1 && !check->json)
      putchar('\n');
    fflush(stdout);
  }
  g_mutex_unlock(&check->lock);
  return true;
}

static Status check_files(Check *check)
{
  check->jobs = g_new0(FileCheck, check->count);
  g_mutex_init(&check->lock);
  worker_pool_run(check->count, check_file, check);
  g_mutex_clear(&check->lock);
  for (unsigned i = 0; i < check->count; i++) {
    if (check->count > 1 && !check->json)
      cli_print("%s: %s\n", check->options->files[i], check->jobs[i].outcome);
    g_free(check->jobs[i].outcome);
  }
  g_free(check->jobs);
  return check->status;
}

int check_command(char **arguments)
{
  /* Known before parsing, so that a bad option is reported in JSON too. */
  Check check = {.json = options_have(arguments, "--json"), .time_limit = LIMIT_NOT_GIVEN};
  g_autofree char *trace_path = NULL;
  const GOptionEntry own[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &(gboolean){FALSE}, "Print a JSON object for each file",
       NULL},
      {"no-fixes", 0, 0, G_OPTION_ARG_NONE, &check.no_fixes, "Do not search for fixes", NULL},
      {"as-written", 0, 0, G_OPTION_ARG_NONE, &check.as_written,
       "Also build it with nvcc, and run it unchecked on the GPU", NULL},
      {"time-limit", 0, 0, G_OPTION_ARG_INT, &check.time_limit,
       "Stop a file after this long; 0 for never", "SECONDS"},
      {"trace", 0, 0, G_OPTION_ARG_FILENAME, &trace_path, "Save all that was recorded, as JSON",
       "FILE"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GError) error = NULL;
  g_autoptr(Options) options =
      options_parse(arguments, "FILE|EXAMPLE...",
                    "Runs each kernel, and reports its faults and its result.", own, &error);
  check.options = options;
  check.trace_path = trace_path;
  check.count = options ? g_strv_length(options->files) : 0;
  if (check.time_limit == LIMIT_NOT_GIVEN)
    check.time_limit = check.count > 1 ? DEFAULT_TIME_LIMIT_S : 0;
  if (options && check.time_limit < 0)
    error_refuse(&error, "--time-limit takes a number of seconds, or 0 for none.");
  else if (options && check.count == 0)
    error_refuse(&error, "Name a file or an example to check; `upsweep examples` lists them.");
  else if (trace_path && check.count > 1)
    error_refuse(&error, "--trace saves one run, so name one file.");
  return error ? cli_fail_as(check.json, error) : (int)check_files(&check);
}
