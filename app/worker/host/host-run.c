/* Puts one run of host code together. */
#include "host/host-run.h"

#include "setup/host-setup.h"
#include "setup/input.h"

#include <inttypes.h>

bool host_job_reads_input(const HostJob *job)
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
  if (host_job_reads_input(job) && !(input = standard_input(&invocation->data, error)))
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
