/* Makes and frees traces. */
#include "trace/trace.h"

#include "trace/codec-schema.h"

Trace *trace_new(void)
{
  Trace *trace = g_atomic_rc_box_new0(Trace);
  *trace = (Trace){
      .run = {.device = DEVICE_CPU},
      .verdict = {.expect = EXPECT_NONE},
      .view = {.launch = NONE},
      .strings = g_string_chunk_new(1024),
  };
  for (const Table *table = trace_tables; table->name; table++)
    if (!table->is_single)
      G_STRUCT_MEMBER(GArray *, trace, table->offset) = g_array_new(FALSE, TRUE, table->row_size);
  return trace;
}

Trace *trace_ref(Trace *trace)
{
  return g_atomic_rc_box_acquire(trace);
}

static void trace_clear(void *data)
{
  Trace *trace = data;
  for (const Table *table = trace_tables; table->name; table++)
    if (!table->is_single)
      g_array_unref(trace_table_at(trace, table->offset));
  g_string_chunk_free(trace->strings);
}

void trace_unref(Trace *trace)
{
  g_atomic_rc_box_release_full(trace, trace_clear);
}

const char *trace_keep(Trace *trace, const char *text)
{
  if (!text)
    return NULL;
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return g_string_chunk_insert(trace->strings, valid);
}

const char *trace_printf(Trace *trace, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return trace_keep(trace, text);
}

unsigned trace_count_findings(const Trace *trace, Severity severity)
{
  unsigned count = 0;
  for (unsigned i = 0; i < trace->findings->len; i++)
    count += trace_finding(trace, i)->severity == severity;
  return count;
}

const HostCall *trace_call_of_finding(const Trace *trace, int32_t finding)
{
  int32_t launch = trace_finding(trace, finding)->launch;
  for (unsigned i = 0; i < trace->calls->len; i++) {
    const HostCall *call = trace_call(trace, i);
    if (call->finding == finding || (launch != NONE && call->launch == launch))
      return call;
  }
  return NULL;
}

void trace_add_note(Trace *trace, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *note = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const char *earlier = trace->run.notes;
  trace->run.notes =
      trace_printf(trace, "%s%s%s", earlier ? earlier : "", earlier ? "\n" : "", note);
}

void trace_qualify_first_error(Trace *trace, const char *format, ...)
{
  if (!trace_count_findings(trace, SEVERITY_ERROR))
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  Finding *first = &g_array_index(trace->findings, Finding, 0);
  first->cause = first->cause ? trace_printf(trace, "%s %s", first->cause, sentence)
                              : trace_keep(trace, sentence);
}

const char *result_name(Result result)
{
  static const char *const names[] = {"unchecked", "right", "wrong"};
  return names[result];
}
