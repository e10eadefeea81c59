/* What is only known once the program has ended: its crash or stop, and its leaks. */
#include "host/cudart/session.h"

#include "host/cudart/wrapper.h"

#include <inttypes.h>
#include <signal.h>

enum { NULL_REACH = 1 << 16, STACK_REACH = 1 << 16, LEAKS_NAMED = 6 };

typedef struct {
  int signal;
  uint64_t address, stack, refused_bytes;
} Crash;

static void tell(Session *session, FindingKind kind, const char *title, const char *cause)
{
  Finding *finding = session_report(session, kind, NULL);
  if (finding) {
    finding->title = title;
    finding->cause = cause;
  }
}

static void tell_buffer_access(Session *session, const Buffer *buffer, uint64_t address)
{
  Trace *trace = session->trace;
  Finding *finding = NULL;
  if (address_array(address)) {
    wrapper_note_host_use(session, buffer);
    finding = session_report(session, FINDING_DEVICE_POINTER, NULL);
  } else {
    finding = session_report(session, FINDING_USE_AFTER_FREE, NULL);
  }
  if (!finding)
    return;
  finding->array = buffer->name;
  if (address_array(address)) {
    finding->title = trace_printf(trace, "The host uses %s, which is device memory", buffer->name);
    finding->cause = "Only a kernel can follow a pointer from cudaMalloc. The host must go through "
                     "cudaMemcpy.";
  } else {
    finding->title = trace_printf(trace, "The host uses %s after it was freed", buffer->name);
    finding->cause = trace_printf(trace, "Line %u freed it.", buffer->freed_line);
  }
}

static void tell_bad_address(Session *session, Crash crash)
{
  const Buffer *buffer = address_array(crash.address) ? buffer_at(session, crash.address)
                                                      : buffer_at_host(session, crash.address);
  if (buffer) {
    tell_buffer_access(session, buffer, crash.address);
  } else if (crash.address < NULL_REACH && session->failed_allocation) {
    session_report(session, FINDING_NULL_POINTER, session->failed_allocation);
  } else if (crash.address < NULL_REACH) {
    tell(session, FINDING_NULL_POINTER, "The host follows a null pointer",
         crash.refused_bytes
             ? trace_printf(session->trace,
                            "An earlier malloc of %s bytes failed; host code may use %d GiB.",
                            session_number(session, crash.refused_bytes), SANDBOX_MEMORY_GIB)
             : NULL);
  } else if (crash.address - crash.stack + STACK_REACH < 2 * (uint64_t)STACK_REACH) {
    tell(session, FINDING_OUT_OF_BOUNDS, "The host's stack overflows",
         "A local array is too large for it, or a recursion never ends.");
  } else {
    tell(session, FINDING_OUT_OF_BOUNDS, "The host reaches memory that is not its own",
         "An index is far out of bounds, or a pointer was never set.");
  }
}

static void tell_crash(Session *session, Crash crash)
{
  const char *name = crash.signal ? g_strsignal(crash.signal) : "Damage to Upsweep's runtime";
  session_add_row(session, HOST_CALL_CRASH, "crash")->text = name;
  if (crash.signal == SIGSEGV || crash.signal == SIGBUS)
    tell_bad_address(session, crash);
  else if (crash.signal == SIGFPE)
    tell(session, FINDING_DIVISION_BY_ZERO, "The host divides an integer by zero", NULL);
  else
    tell(session, FINDING_ASSERT, "The host code aborts",
         "An assert failed, an exception went uncaught or the heap is damaged: the program's "
         "output may say which.");
  Finding *finding = &session_cause(session)->finding;
  if (session->cause->happened == (int32_t)session->timeline->len - 1)
    finding->surfaces = trace_printf(
        session->trace, "The program crashes here (%s), with no word from CUDA.", name);
}

static void tell_stop(Session *session, const char *reason, Severity severity)
{
  if (!reason && session->process->crash.values[CRASH_SIGNAL] == SIGXCPU)
    reason = trace_printf(session->trace, "%u s of CPU time", sandbox_seconds());
  else if (!reason)
    reason = trace_printf(session->trace, "%u s", sandbox_seconds() * PROCESS_PATIENCE_FACTOR);
  session_add_row(session, HOST_CALL_CRASH, "stopped")->text =
      trace_printf(session->trace, "after %s", reason);
  tell(session, FINDING_NO_PROGRESS, "The host code did not finish",
       trace_printf(session->trace, "Upsweep stopped it here, after %s.", reason));
  session_cause(session)->finding.severity = severity;
}

void incidents_add_ending(Session *session, const char *stop_reason, Severity severity)
{
  const Process *process = session->process;
  const uint64_t *values = process->crash.values;
  session->line = process->crash.line;
  if (session->setback.cut_short)
    session_add_row(session, HOST_CALL_CRASH, "stopped")->text = "cut short";
  else if (process->ending == ENDING_CRASHED)
    tell_crash(session, (Crash){(int)(values[CRASH_SIGNAL] % NSIG), values[CRASH_ADDRESS],
                                values[CRASH_STACK], values[CRASH_REFUSED_BYTES]});
  else if (process->ending == ENDING_STOPPED)
    tell_stop(session, stop_reason, severity);
}

/* A free that failed has been reported already. */
static bool is_leaked(const Buffer *buffer)
{
  return buffer && buffer->kind != BUFFER_SYMBOL && !buffer->is_freed && !buffer->is_provided &&
         !(buffer->spoiler && buffer->spoiler->finding.kind == FINDING_BAD_FREE);
}

static int32_t row_of_allocation(const Session *session, const Buffer *buffer)
{
  for (unsigned i = 0; i < session->timeline->len; i++) {
    const HostCall *row = &g_array_index(session->timeline, HostCall, i);
    if (row->kind == HOST_CALL_ALLOCATE && row->line == buffer->line)
      return (int32_t)i;
  }
  return NONE;
}

static const char *name_leaks(Trace *trace, const GPtrArray *names)
{
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < MIN(names->len, LEAKS_NAMED); i++) {
    const char *joint = i + 1 == names->len ? " and " : ", ";
    g_string_append_printf(text, "%s%s", i ? joint : "", (const char *)names->pdata[i]);
  }
  return trace_printf(trace, "%s%s %s never freed", text->str,
                      names->len > LEAKS_NAMED ? " and others" : "",
                      names->len == 1 ? "is" : "are");
}

void incidents_add_leaks(Session *session)
{
  /* A program that gives up has other things to mend first. */
  if (session->process->ending != ENDING_EXITED || session->process->exit_code ||
      session->pending.code || session->is_prepared)
    return;
  Finding *finding = NULL;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  uint64_t bytes = 0;
  for (unsigned id = 0; id < session->buffers->len; id++) {
    const Buffer *buffer = g_ptr_array_index(session->buffers, id);
    if (!is_leaked(buffer))
      continue;
    if (!finding) {
      session->line = buffer->line;
      finding = session_report(session, FINDING_LEAK, NULL);
      finding->severity = SEVERITY_WARNING;
      finding->array = buffer->name;
      finding->count = 0;
      session->cause->happened = row_of_allocation(session, buffer);
    }
    finding_add_line(finding, buffer->line);
    finding->count++;
    bytes += buffer->size;
    if (!g_ptr_array_find_with_equal_func(names, buffer->name, g_str_equal, NULL))
      g_ptr_array_add(names, (void *)buffer->name);
    if (buffer->lost_line && !finding->cause)
      finding->cause = trace_printf(
          session->trace, "Line %u allocates %s again, and so loses what line %u allocated.",
          buffer->lost_line, buffer->name, buffer->line);
  }
  if (!finding)
    return;
  finding->title = name_leaks(session->trace, names);
  finding->detail =
      trace_printf(session->trace, "%s bytes in %" PRId64 " allocation%s.",
                   session_number(session, bytes), finding->count, finding->count == 1 ? "" : "s");
}
