/* Puts one run of host code together. */
#include "host/host-run.h"

#include "host/wrapper.h"
#include "setup/host-setup.h"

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
  int32_t number = run->view_launch == NONE ? MAX(request.launch, 0) : run->view_launch;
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

static bool conclude(Session *session, const Platform *platform, Request request, GError **error)
{
  Trace *trace = session->trace;
  if (trace->run.n_is_fixed)
    trace->run.n = trace->run.padded_n = session->execution->input.length;
  Inquiry inquiry = {.platform = *platform,
                     .calls = session->calls,
                     .request = request,
                     .expect = session->setup->expect};
  if (!inquiry_conclude(&inquiry, g_steal_pointer(&session->execution), trace, error))
    return false;
  if (!trace->launches->len)
    trace->run.verdict = "Nothing was launched.";
  process_write_trace(session->process, trace);
  merge_into_trace(session);
  write_launch_on_view(session, request);
  return true;
}

bool host_run(const Platform *platform, HostCode *code, const HostEntry *entry, const Setup *setup,
              Request request, Trace *trace, GError **error)
{
  bool is_main = host_entry_is_main(entry);
  g_auto(GStrv) arguments = host_setup_arguments(setup, error);
  Spawn spawn = {.arguments = arguments, .directory = setup->directory};
  if (!arguments || !sandbox_decide(setup, &spawn, error))
    return false;
  g_autoptr(Wrapper) wrapper = is_main ? NULL : wrapper_new(entry, setup, error);
  if ((!is_main && !wrapper) || !host_code_link(code, entry, setup, error))
    return false;
  spawn.executable = code->executable;

  g_autofree char *words = g_strjoinv(" ", arguments);
  trace->run.entry = trace_keep(trace, entry->name);
  trace->run.entry_kind = is_main ? ENTRY_MAIN : ENTRY_FUNCTION;
  trace->run.n_is_fixed = is_main && !host_setup_uses_n(setup);
  trace->run.arguments = trace_keep(trace, words);

  Plan plan = inquiry_plan(request);
  for (;;) {
    g_autoptr(Session) session = session_new(platform, &plan, setup, trace);
    session->wrapper = wrapper;
    if (!session_run(session, &spawn, error))
      return false;
    if (!wrapper || !wrapper_adapt(wrapper))
      return conclude(session, platform, request, error);
  }
}
