/* Checks a trace: first each field against the schema, then what must hold between fields. */
#include "trace/codec.h"

#include "base/error.h"
#include "trace/codec-schema.h"

/* Far past any GPU's, and small enough to allocate by. */
enum { MAX_BLOCK_THREADS = UINT16_MAX + 1 };

/* Returns the name of the field that is wrong in that row, or NULL. */
typedef const char *(*RowCheck)(const Trace *trace, uint32_t row);

static bool refuse(GError **error, const char *table, size_t row, const char *field)
{
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_WORKER,
              "The worker sent a trace in which %s[%zu].%s is not valid.", table, row, field);
  return false;
}

static bool check_column(const Trace *trace, const Table *table, const Column *column,
                         GError **error)
{
  if (column_is_text(column) || column->least == INT64_MIN)
    return true;
  int64_t most = column->most;
  if (column->kind == COLUMN_INDEX)
    most = (int64_t)trace_table_at(trace, column->most)->len - 1;
  size_t count = 0;
  const char *rows = table_rows(table, trace, &count);
  for (size_t i = 0; i < count; i++) {
    int64_t value = column_number(column, rows + i * table->row_size);
    if (value < column->least || value > most)
      return refuse(error, table->name, i, column->name);
  }
  return true;
}

static bool spans(uint64_t first, uint64_t count, uint64_t length)
{
  return count <= length && first <= length - count;
}

static int64_t threads_on_view(const Trace *trace)
{
  int32_t launch = trace->view.launch;
  if (launch != NONE && !trace_shows_one_block(trace))
    return trace->view.launches <= (int32_t)trace->launches->len - launch ? trace->view.threads : 0;
  return launch == NONE ? 0 : dim3_volume(trace_launch(trace, launch)->block);
}

static bool is_positive(Dim3 size)
{
  return size.x > 0 && size.y > 0 && size.z > 0;
}

static const char *check_launch(const Trace *trace, uint32_t row)
{
  const Launch *launch = trace_launch(trace, row);
  if (launch->refused)
    return trace->view.launch == (int32_t)row && trace->steps->len ? "refused" : NULL;
  if (!is_positive(launch->block) || dim3_volume(launch->block) > MAX_BLOCK_THREADS)
    return "block";
  return is_positive(launch->grid) ? NULL : "grid";
}

static const char *check_finding(const Trace *trace, uint32_t row)
{
  const Finding *finding = trace_finding(trace, row);
  if (finding->header.file && !finding->header.path)
    return "header.path";
  if (!finding->has_indices)
    return NULL;
  if (finding->index_min > finding->index_max || finding->index_min < -TRACE_MAX_AMOUNT)
    return "index_min";
  return finding->index_max > TRACE_MAX_AMOUNT ? "index_max" : NULL;
}

static const char *check_array(const Trace *trace, uint32_t row)
{
  const Array *array = trace_array(trace, row);
  if (array->part >= (int32_t)MAX(trace->parts->len, 1))
    return "part";
  if (!spans(array->kept_from, array->kept_count, array->length))
    return "kept_count";
  return spans(array->initial, array->kept_count, trace->cells->len) ? NULL : "initial";
}

/* The parts share out the threads in order. */
static const char *check_part(const Trace *trace, uint32_t row)
{
  const Part *part = trace_part(trace, row);
  if (part->launches > (int32_t)trace->launches->len - part->launch)
    return "launches";
  int sections = 1;
  for (uint32_t i = 1; i <= MIN(row, TRACE_MAX_PARTS); i++)
    sections += trace_part(trace, i)->launch != trace_part(trace, i - 1)->launch;
  if (row >= TRACE_MAX_PARTS || sections > TRACE_MAX_SECTIONS ||
      (row && part->launch < part[-1].launch))
    return "launch";
  if (part->first_thread != (row ? part[-1].first_thread + part[-1].thread_count : 0))
    return "first_thread";
  bool is_last = row + 1 == trace->parts->len;
  return !is_last || part->first_thread + part->thread_count == threads_on_view(trace)
             ? NULL
             : "thread_count";
}

static const char *check_readback(const Trace *trace, uint32_t row)
{
  const Readback *readback = trace_readback(trace, row);
  uint32_t count = trace_array(trace, readback->array)->kept_count;
  return spans(readback->first, count, trace->readback_values->len) ? NULL : "first";
}

static const char *check_step(const Trace *trace, uint32_t row)
{
  const Step *step = trace_step(trace, row);
  if (trace->view.launch == NONE)
    return "pass";
  if (trace_shows_whole_run(trace) &&
      (!step->event_count ||
       step->first_event != (row ? step[-1].first_event + step[-1].event_count : 0)))
    return "first_event";
  if (!spans(step->first_event, step->event_count, trace->events->len))
    return "event_count";
  for (uint32_t i = 0; i < step->event_count; i++)
    if (trace_event(trace, step->first_event + i)->step != (int32_t)row)
      return "first_event";
  if (!spans(step->first_assignment, step->assignment_count, trace->assignments->len))
    return "assignment_count";
  return spans(step->first_line, step->line_count, trace->step_lines->len) ? NULL : "line_count";
}

static int32_t section_of_thread(const Trace *trace, int64_t thread)
{
  return trace_part(trace, trace_part_of_thread(trace, thread))->launch;
}

/* Sections follow each other, and share no step and no array. */
static bool is_in_its_section(const Trace *trace, uint32_t row)
{
  const Event *event = trace_event(trace, row);
  int32_t section = section_of_thread(trace, event->thread);
  int32_t before = row ? section_of_thread(trace, event[-1].thread) : section;
  return (section == before || (section > before && event->step > event[-1].step)) &&
         (event->array == NONE ||
          trace_part(trace, trace_array(trace, event->array)->part)->launch == section);
}

static const char *check_event(const Trace *trace, uint32_t row)
{
  const Event *event = trace_event(trace, row);
  if (event->operand[0] >= (int32_t)row || event->operand[1] >= (int32_t)row)
    return "operand";
  if (event->thread >= threads_on_view(trace))
    return "thread";
  if (trace_shows_whole_run(trace) && !is_in_its_section(trace, row))
    return "step";
  if (event->kind == EVENT_SHUFFLE)
    return spans(event->index, 1, MAX_BLOCK_THREADS) ? NULL : "index";
  if (event->kind != EVENT_LOAD && event->kind != EVENT_STORE)
    return NULL;
  if (event->array == NONE)
    return "array";
  bool inside = spans(event->index, 1, trace_array(trace, event->array)->length);
  return inside || event->flags & EVENT_OUT_OF_BOUNDS ? NULL : "index";
}

static const char *check_assignment(const Trace *trace, uint32_t row)
{
  return trace_assignment(trace, row)->thread < threads_on_view(trace) ? NULL : "thread";
}

static const char *check_mark(const Trace *trace, uint32_t row)
{
  return trace_mark(trace, row)->thread < threads_on_view(trace) ? NULL : "thread";
}

static bool check_rows(const Trace *trace, const char *name, const GArray *table, RowCheck check,
                       GError **error)
{
  for (uint32_t row = 0; row < table->len; row++) {
    const char *field = check(trace, row);
    if (field)
      return refuse(error, name, row, field);
  }
  return true;
}

bool trace_validate(const Trace *trace, GError **error)
{
  for (const Table *table = trace_tables; table->name; table++)
    for (const Column *column = table->columns; column->name; column++)
      if (!check_column(trace, table, column, error))
        return false;
#define CHECK(table, check) check_rows(trace, #table, trace->table, check, error)
  return CHECK(launches, check_launch) && CHECK(findings, check_finding) &&
         CHECK(parts, check_part) && CHECK(arrays, check_array) &&
         CHECK(readbacks, check_readback) && CHECK(steps, check_step) &&
         CHECK(events, check_event) && CHECK(assignments, check_assignment) &&
         CHECK(marks, check_mark);
#undef CHECK
}
