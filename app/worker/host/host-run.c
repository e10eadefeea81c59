/* Puts one run of host code together. */
#include "host/host-run.h"

#include "explain/describe-result.h"
#include "explain/report.h"
#include "setup/host-setup.h"
#include "setup/input.h"

#include <inttypes.h>

static bool reads_standard_input(const HostJob *job)
{
  return host_entry_is_main(job->entry) && job->code->reads_standard_input;
}

/* n, and then the values. Their type is not known yet, so they are whole numbers if they can be. */
static char *standard_input(const ScanData *data, GError **error)
{
  g_autoptr(GArray) values = input_values(data->input, TYPE_I64, data->n, NULL);
  ScalarType type = values ? TYPE_I64 : TYPE_F64;
  if (!values && !(values = input_values(data->input, type, data->n, error)))
    return NULL;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%" PRId64 "\n", data->n);
  for (unsigned i = 0; i < values->len; i++) {
    uint64_t bits = g_array_index(values, uint64_t, i);
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    if (type == TYPE_I64)
      g_string_append_printf(text, "%" PRId64 "\n", (int64_t)bits);
    else
      g_string_append_printf(text, "%s\n",
                             g_ascii_dtostr(real, sizeof real, value_to_double(type, bits)));
  }
  return g_string_free(text, FALSE);
}

Session *host_run(const HostJob *job, Trace *trace, GError **error)
{
  const Invocation *invocation = job->invocation;
  g_auto(GStrv) arguments =
      program_arguments_split(invocation->program_arguments, invocation->data.n, error);
  if (!arguments || !host_code_link(job->code, job->entry, job->called_first, job->source, error))
    return NULL;
  g_autofree char *input = NULL;
  if (reads_standard_input(job) && !(input = standard_input(&invocation->data, error)))
    return NULL;

  bool is_main = host_entry_is_main(job->entry);
  g_autofree char *words = g_strjoinv(" ", arguments);
  trace->run.program_arguments = trace_keep(trace, is_main ? words : "");
  trace->run.n_is_fixed =
      is_main && !input && !program_arguments_use_n(invocation->program_arguments);

  RunOptions options = report_first_options(job->request);
  g_autoptr(Session) session = session_new(job->platform, &options, invocation, trace);
  Spawn spawn = {.executable = job->entry->executable,
                 .arguments = arguments,
                 .directory = job->source->directory,
                 .input = input,
                 .is_sandboxed = job->is_sandboxed};
  if (!session_run(session, &spawn, error))
    return NULL;
  if (!job->called_first) /* what that allocates, another function frees, and we don't call that */
    ending_check_leaks(session);
  return g_steal_pointer(&session);
}

static const char *format_size(Trace *trace, Dim3 size)
{
  if (size.y == 1 && size.z == 1)
    return trace_printf(trace, "%" PRId64, size.x);
  return trace_printf(trace, "%" PRId64 ", %" PRId64 ", %" PRId64, size.x, size.y, size.z);
}

static void write_launch_on_view(const Session *session, Request request)
{
  Trace *trace = session->trace;
  Run *run = &trace->run;
  run->grid = run->block = run->shared = "";
  int32_t number = trace->view.launch == NONE ? MAX(request.launch, 0) : trace->view.launch;
  if ((unsigned)number >= trace->launches->len)
    return;
  const Launch *launch = trace_launch(trace, number);
  const char *const *given = host_log_launch(session->log, number)->overrides;
  run->grid =
      given[FIELD_GRID] ? trace_keep(trace, given[FIELD_GRID]) : format_size(trace, launch->grid);
  run->block = given[FIELD_BLOCK] ? trace_keep(trace, given[FIELD_BLOCK])
                                  : format_size(trace, launch->block);
  run->shared = given[FIELD_SHARED] ? trace_keep(trace, given[FIELD_SHARED])
                                    : trace_printf(trace, "%" PRId64, launch->shared_bytes);
}

static void write_notes(const HostJob *job, const Session *session)
{
  Trace *trace = session->trace;
  for (unsigned i = 0; i < job->entry->notes->len; i++)
    trace_add_note(trace, g_array_index(job->entry->notes, Note, i));
  if (reads_standard_input(job))
    trace_add_note(trace, (Note){.kind = NOTE_STANDARD_INPUT});
  if (job->called_first)
    trace_add_note(trace, (Note){.kind = NOTE_CALLED_FIRST, .subject = job->called_first->name});
  if (session->interruption.cut)
    trace_add_note(trace, (Note){.kind = NOTE_CUT_SHORT,
                                 .line = session->call.line,
                                 .cut = session->interruption.cut,
                                 .limit = job->invocation->budget->accesses});
  if (session->scan.output_is_unread)
    trace_add_note(trace,
                   (Note){.kind = NOTE_RESULT_NOT_READ, .subject = session->scan.output->name});
}

static Execution *rerun_function(const void *data, const char *input)
{
  HostJob job = *(const HostJob *)data;
  Invocation invocation = *job.invocation;
  invocation.data.input = (char *)input;
  job.invocation = &invocation;
  job.request = (Request){.record = RECORD_OUTCOME, .launch = NONE};
  g_autoptr(Trace) scratch = trace_new();
  g_autoptr(Session) session = host_run(&job, scratch, NULL);
  return session ? g_steal_pointer(&session->device.execution) : NULL;
}

static bool has_host_array(const Invocation *invocation)
{
  for (unsigned i = 0; invocation->arguments && i < invocation->arguments->len; i++)
    if (invocation_argument(invocation, i)->is_on_host)
      return true;
  return false;
}

/* A function that is told to scan fewer than n values is right to do so. */
static int64_t given_length(const Invocation *invocation, int64_t scanned)
{
  for (unsigned i = 0; invocation->arguments && i < invocation->arguments->len; i++)
    if (invocation_argument(invocation, i)->value == scanned)
      return MIN(scanned, invocation->data.n);
  return invocation->arguments ? invocation->data.n : 0;
}

bool host_report(const HostJob *job, Session *session, GError **error)
{
  const Invocation *invocation = job->invocation;
  Trace *trace = session->trace;
  int64_t length = session->device.execution->input.length;
  /* What a program reads first from standard input is not always its size. */
  trace->run.n_is_fixed |= reads_standard_input(job) && length != invocation->data.n &&
                           !program_arguments_use_n(invocation->program_arguments);
  if (trace->run.n_is_fixed)
    trace->run.n = trace->run.padded_n = length;

  ReportJob report = {.run = {.platform = *job->platform,
                              .calls = session->device.calls,
                              .expect = invocation->data.expect,
                              .rerun = host_entry_is_main(job->entry) ? NULL : rerun_function,
                              .rerun_data = job,
                              .given_length = given_length(invocation, length),
                              .host_holds_values = has_host_array(invocation)},
                      .request = job->request,
                      .host_log = session->log,
                      .source = job->source->text};
  if (!report_write(&report, g_steal_pointer(&session->device.execution), trace, error))
    return false;
  if (!trace->launches->len)
    trace->verdict.sentence = "Nothing was launched.";
  process_write_trace(session->process, trace);
  describe_program_failure(trace);
  write_launch_on_view(session, job->request);
  write_notes(job, session);
  return true;
}
