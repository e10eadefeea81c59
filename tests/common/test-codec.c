/* A trace survives the trip from the worker, and a damaged one is refused. */
#include "support/expect.h"
#include "trace/codec.h"

#define APPEND(table, Type, ...) g_array_append_vals(trace->table, &(Type){__VA_ARGS__}, 1)
#define ROW(table, Type, index) g_array_index(trace->table, Type, index)

/* Two threads and one step, with a row in every table. */
static Trace *make_trace(uint32_t events)
{
  Trace *trace = trace_new();
  trace->run.file = trace_keep(trace, "é.cu");
  trace->view.launch = 0;
  APPEND(launches, Launch, .kernel = "k", .grid = {1, 1, 1}, .block = {2, 1, 1});
  APPEND(findings, Finding, .kind = FINDING_RACE, .title = "A race", .line_count = 1, .lines = {7});
  APPEND(outputs, Output, .cell = {.value = UINT64_MAX}, .wrong = true);
  APPEND(printed, char, 'x');
  APPEND(arrays, Array, .name = "tree", .length = 1, .kept_count = 1);
  APPEND(cells, Cell, .value = 3);
  APPEND(readbacks, Readback, .first = 0);
  APPEND(readback_values, uint64_t, 4);
  APPEND(steps, Step, .pass = 1, .event_count = events, .assignment_count = 1, .line_count = 1);
  APPEND(step_lines, uint32_t, 7);
  for (int32_t i = 0; i < (int32_t)events; i++)
    APPEND(events, Event, .value = i, .operand = {i - 1, NONE}, .thread = i % 2);
  APPEND(variables, Variable, .name = "stride");
  APPEND(assignments, Assignment, .value = 2);
  APPEND(marks, Mark, .array = NONE, .thread = 1);
  return trace;
}

static Trace *send_trace(const Trace *trace, GError **error)
{
  g_autoptr(GBytes) bytes = trace_encode(trace);
  return trace_decode(bytes, error);
}

static void test_round_trip(void)
{
  g_autoptr(Trace) sent = make_trace(100000);
  g_autoptr(GError) error = NULL;
  g_test_timer_start();
  g_autoptr(Trace) trace = send_trace(sent, &error);
  g_test_message("100000 events there and back: %.1f ms", 1000 * g_test_timer_elapsed());
  g_assert_no_error(error);
  g_assert_cmpstr(trace->run.file, ==, "é.cu");
  g_assert_cmpstr(trace->verdict.sentence, ==, "");
  g_assert_null(trace->exit.cuda_said);
  g_assert_cmpstr(trace_finding(trace, 0)->title, ==, "A race");
  g_assert_cmpuint(trace_finding(trace, 0)->lines[0], ==, 7);
  g_assert_cmpstr(trace_variable(trace, 0)->name, ==, "stride");
  g_assert_cmpuint(trace_output(trace, 0)->cell.value, ==, UINT64_MAX);
  g_assert_cmpmem(trace->events->data, trace->events->len * sizeof(Event), sent->events->data,
                  sent->events->len * sizeof(Event));
}

static void test_empty_trace(void)
{
  g_autoptr(Trace) sent = trace_new();
  g_autoptr(Trace) trace = send_trace(sent, NULL);
  g_assert_nonnull(trace);
  g_assert_cmpint(trace->view.launch, ==, NONE);
}

static void assert_refused(Trace *trace, const char *field)
{
  g_autoptr(GError) error = NULL;
  g_assert_null(send_trace(trace, &error));
  assert_error_says(error, UPSWEEP_ERROR_WORKER, field);
  trace_unref(trace);
}
#define ASSERT_REFUSED(damage, field)                                                              \
  (trace = make_trace(2), (damage), assert_refused(trace, field))

static void test_bad_fields(void)
{
  Trace *trace = NULL;
  ASSERT_REFUSED(trace->view.launch = 1, "view[0].launch");
  ASSERT_REFUSED(trace->verdict.result = 3, "verdict[0].result");
  ASSERT_REFUSED(ROW(launches, Launch, 0).block.y = -1, "launches[0].block");
  ASSERT_REFUSED(ROW(launches, Launch, 0).additions = INT64_MAX, "launches[0].additions");
  ASSERT_REFUSED(ROW(marks, Mark, 0).index = INT64_MIN, "marks[0].index");
  ASSERT_REFUSED(ROW(findings, Finding, 0).line_count = 17, "findings[0].line_count");
  ASSERT_REFUSED(ROW(findings, Finding, 0).step = -2, "findings[0].step");
  ASSERT_REFUSED(ROW(arrays, Array, 0).initial = UINT32_MAX, "arrays[0].initial");
  ASSERT_REFUSED(ROW(arrays, Array, 0).kept_from = INT64_MAX, "arrays[0].kept_count");
  ASSERT_REFUSED(ROW(readbacks, Readback, 0).first = 1, "readbacks[0].first");
  ASSERT_REFUSED(ROW(steps, Step, 0).first_event = 1, "steps[0].event_count");
  ASSERT_REFUSED(ROW(events, Event, 1).operand[1] = 1, "events[1].operand");
  ASSERT_REFUSED(ROW(events, Event, 1).index = -1, "events[1].index");
  ASSERT_REFUSED(ROW(events, Event, 1).thread = 2, "events[1].thread");
  ASSERT_REFUSED(ROW(events, Event, 1).type = TYPE_COUNT, "events[1].type");
  ASSERT_REFUSED(ROW(assignments, Assignment, 0).variable = 1, "assignments[0].variable");
  ASSERT_REFUSED(ROW(marks, Mark, 0).finding = NONE, "marks[0].finding");
}

/* Follows a trace's indices and strings as a consumer would. */
static void use_trace(const Trace *trace)
{
  g_assert_true(g_utf8_validate(trace->run.file, -1, NULL));
  for (unsigned i = 0; i < trace->findings->len; i++) {
    g_autofree char *message = finding_message(trace_finding(trace, i));
    g_assert_true(g_utf8_validate(message, -1, NULL));
  }
  for (unsigned i = 0; i < trace->events->len; i++) {
    const Event *event = trace_event(trace, i);
    g_assert_cmpuint(event->step, <, trace->steps->len);
    g_assert_true(event->array == NONE ||
                  g_utf8_validate(trace_array(trace, event->array)->name, -1, NULL));
  }
}

static void test_every_byte_damaged(void)
{
  g_autoptr(Trace) sent = make_trace(2);
  g_autoptr(GBytes) bytes = trace_encode(sent);
  size_t size = g_bytes_get_size(bytes);
  for (size_t at = 0; at < size; at++) {
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, at);
    g_assert_null(trace_decode(cut, NULL));
    for (int bit = 0; bit < 8; bit++) {
      uint8_t *copy = g_memdup2(g_bytes_get_data(bytes, NULL), size);
      copy[at] ^= 1 << bit;
      g_autoptr(GBytes) damaged = g_bytes_new_take(copy, size);
      g_autoptr(Trace) trace = trace_decode(damaged, NULL);
      if (trace)
        use_trace(trace);
    }
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/codec/round-trip", test_round_trip);
  g_test_add_func("/codec/empty-trace", test_empty_trace);
  g_test_add_func("/codec/bad-fields", test_bad_fields);
  g_test_add_func("/codec/every-byte-damaged", test_every_byte_damaged);
  return g_test_run();
}
