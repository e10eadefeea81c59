/* Puts one run of host code together. */
#include "host/host-run.h"

#include "host/cudart/wrapper.h"
#include "setup/host-setup.h"
#include "setup/input.h"

#include <inttypes.h>

static const char *say_size(Trace *trace, Dim3 size)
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
  const char *const *given = ((LaunchNote *)session->launches->pdata[number])->overrides;
  run->grid =
      given[FIELD_GRID] ? trace_keep(trace, given[FIELD_GRID]) : say_size(trace, launch->grid);
  run->block =
      given[FIELD_BLOCK] ? trace_keep(trace, given[FIELD_BLOCK]) : say_size(trace, launch->block);
  run->shared = given[FIELD_SHARED] ? trace_keep(trace, given[FIELD_SHARED])
                                    : trace_printf(trace, "%" PRId64, launch->shared_bytes);
}

static void write_notes(const Session *session, const HostJob *job, bool is_fed)
{
  Trace *trace = session->trace;
  const Setup *setup = job->setup;
  if (!session->wrapper && !is_fed &&
      (setup->data.input || setup->entry.pad || setup->entry.arguments))
    trace_add_note(trace, "main makes its own input, so the input, padding and kernel arguments "
                          "that are set have no effect.");
  for (unsigned i = 0; i < job->entry->notes->len; i++)
    trace_add_note(trace, "%s", (char *)job->entry->notes->pdata[i]);
  if (is_fed)
    trace_add_note(trace, "main reads standard input, and is given n and then the input there.");
  if (session->is_prepared)
    trace_add_note(trace, "%s is called first.", job->entry->preparer_name);
  if (session->setback.cut_short)
    trace_add_note(trace,
                   "main is cut short at line %u, since %s. Name it as the entry to run it all.",
                   session->line, session->setback.cut_short);
  if (session->output_is_unread)
    trace_add_note(trace, "The result is taken from %s on the device, which is not copied back.",
                   session->output->name);
}

static bool conclude(Session *session, const HostJob *job, bool is_fed, GError **error)
{
  Trace *trace = session->trace;
  int64_t length = session->execution->input.length;
  /* What a program reads first is not always its size. */
  trace->run.n_is_fixed |= is_fed && !host_setup_uses_n(job->setup) && length != job->setup->data.n;
  if (trace->run.n_is_fixed)
    trace->run.n = trace->run.padded_n = length;
  Inquiry inquiry = {.platform = *job->platform,
                     .calls = session->calls,
                     .host_setup = job->setup,
                     .request = job->request,
                     .expect = job->setup->data.expect};
  if (!inquiry_conclude(&inquiry, g_steal_pointer(&session->execution), trace, error))
    return false;
  if (!trace->launches->len)
    trace->verdict.sentence = "Nothing was launched.";
  process_write_trace(session->process, trace);
  merge_into_trace(session);
  write_launch_on_view(session, job->request);
  write_notes(session, job, is_fed);
  return true;
}

/* n, and then the values. Their type is not known yet, so they are whole numbers if they can be. */
static char *standard_input(const Setup *setup, GError **error)
{
  g_autoptr(GArray) values = input_values(setup->data.input, TYPE_I64, setup->data.n, NULL);
  ScalarType type = values ? TYPE_I64 : TYPE_F64;
  if (!values && !(values = input_values(setup->data.input, type, setup->data.n, error)))
    return NULL;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%" PRId64 "\n", setup->data.n);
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

static bool run_until_settled(const HostJob *job, const Spawn *spawn, Wrapper *wrapper,
                              Trace *trace, Setback *setback, GError **error)
{
  Plan plan = inquiry_plan(job->request);
  for (;;) {
    g_autoptr(Session) session = session_new(job->platform, &plan, job->setup, trace);
    session->wrapper = wrapper;
    session->is_hurried = job->is_hurried;
    session->is_prepared = job->entry->preparer != NULL;
    if (!session_run(session, spawn, error))
      return false;
    *setback = session->setback;
    if (!wrapper || !wrapper_adapt(wrapper))
      return conclude(session, job, spawn->input != NULL, error);
  }
}

bool host_run(const HostJob *given, Trace *trace, Setback *setback, GError **error)
{
  bool is_main = host_entry_is_main(given->entry);
  Setup setup = *given->setup;
  if (is_main && given->code->takes_size && !setup.entry.program_arguments)
    setup.entry.program_arguments = "{n}";
  HostJob job = *given;
  job.setup = &setup;

  g_auto(GStrv) arguments = host_setup_arguments(&setup, error);
  Spawn spawn = {.arguments = arguments, .directory = setup.source.directory};
  if (!arguments || !sandbox_decide(&setup, &spawn, error))
    return false;
  g_autoptr(Wrapper) wrapper = is_main ? NULL : wrapper_new(job.entry, &setup, error);
  if ((!is_main && !wrapper) || !host_code_link(job.code, job.entry, &setup, error))
    return false;
  bool is_fed = is_main && job.code->reads_standard_input;
  g_autofree char *input = is_fed ? standard_input(&setup, error) : NULL;
  if (is_fed && !input)
    return false;
  spawn.executable = job.entry->executable;
  spawn.input = input;

  g_autofree char *words = g_strjoinv(" ", arguments);
  trace->run.entry = trace_keep(trace, job.entry->name);
  trace->run.entry_kind = is_main ? ENTRY_MAIN : ENTRY_FUNCTION;
  trace->run.n_is_fixed = is_main && !is_fed && !host_setup_uses_n(&setup);
  trace->run.arguments = trace_keep(trace, words);
  return run_until_settled(&job, &spawn, wrapper, trace, setback, error);
}
