/* Puts a step's reads, bad accesses, marks and bank conflict on the cells of its rows. */
#include "picture/row-builder.h"

/* The row beside which a bad access stands: either half of a double buffer will do. */
static int32_t find_spill_row(const Diagram *diagram, Slice rows, const Event *event)
{
  int32_t track = track_of(diagram->story, event->array, event->index);
  if (column_of(diagram->story, event->array, event->index) >= 0)
    return rows_find(diagram, rows, track, EITHER);
  for (uint32_t i = slice_end(rows); i-- > rows.first;)
    if (diagram_track(diagram, diagram_row(diagram, i)->track)->array == event->array)
      return (int32_t)i;
  return NONE;
}

static bool spills_on(const Diagram *diagram, const Event *event, Side side)
{
  return side == SIDE_LEFT
             ? event->index < 0
             : event->index >= trace_array(diagram->story->trace, event->array)->length;
}

static void count_spill(RowBuilder *builder, int32_t row, Side side)
{
  Diagram *diagram = builder->diagram;
  Spill spill = {.low = INT64_MAX, .high = INT64_MIN};
  g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(int));
  Slice events = story_events(diagram->story, builder->step);
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(diagram->story->trace, i);
    if (!event_is_bad(event) || !spills_on(diagram, event, side) ||
        find_spill_row(diagram, diagram->step_rows[builder->step], event) != row)
      continue;
    spill.reads += event->kind == EVENT_LOAD;
    spill.writes += event->kind == EVENT_STORE;
    spill.low = MIN(spill.low, event->index);
    spill.high = MAX(spill.high, event->index);
    g_array_append_vals(threads, &(int){event->thread}, 1);
  }
  if (threads->len == 0)
    return;
  spill.threads = diagram_keep(diagram, phrase_threads(threads, NULL).text);
  diagram_row(diagram, row)->spills[side] = spill;
}

void rows_add_accesses(RowBuilder *builder)
{
  Diagram *diagram = builder->diagram;
  Slice rows = diagram->step_rows[builder->step];
  Slice events = story_events(diagram->story, builder->step);
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(diagram->story->trace, i);
    int32_t column =
        event_is_access(event) ? column_of(diagram->story, event->array, event->index) : NONE;
    int32_t row = column < 0 ? NONE : find_spill_row(diagram, rows, event);
    if (row == NONE)
      continue;
    bool is_load = event->kind == EVENT_LOAD;
    if (event_is_bad(event))
      g_array_append_vals(diagram_row(diagram, row)->touches,
                          &(Touch){column, 0, is_load, !is_load, NONE}, 1);
    else if (is_load && (builder->facts->writes.count == 0 ||
                         !(diagram_row(diagram, row)->has_title ||
                           (builder->shown && diagram_row(diagram, row)->is_written))))
      row_touch(diagram_row(diagram, row), column, TOUCH_READ);
  }
  if (builder->facts->name.faulty && builder->shown)
    run_rows_add_overruns(diagram, builder->step);
  for (uint32_t row = rows.first;
       builder->facts->name.faulty && !builder->shown && row < slice_end(rows); row++)
    for (Side side = 0; side < SIDE_COUNT; side++)
      count_spill(builder, (int32_t)row, side);
}

void rows_add_marks(RowBuilder *builder)
{
  Diagram *diagram = builder->diagram;
  const StepFacts *facts = builder->facts;
  for (uint32_t i = facts->marks.first; i < slice_end(facts->marks); i++) {
    const Mark *mark = story_mark(diagram->story, i);
    int32_t column =
        mark->array == NONE ? NONE : column_of(diagram->story, mark->array, mark->index);
    if (column < 0)
      continue;
    int32_t row = rows_find(diagram, diagram->step_rows[builder->step],
                            track_of(diagram->story, mark->array, mark->index), EITHER);
    g_array_append_vals(diagram_row(diagram, row)->touches,
                        &(Touch){.column = column, .finding = mark->finding}, 1);
  }
}

void rows_add_conflict(RowBuilder *builder)
{
  Diagram *diagram = builder->diagram;
  const Conflict *conflict = &builder->facts->conflict;
  for (int i = 0; conflict->ways > 1 && i < conflict->ways; i++) {
    const Event *event = trace_event(diagram->story->trace, conflict->events[i]);
    int32_t track = track_of(diagram->story, event->array, event->index);
    int32_t row = rows_find(diagram, diagram->step_rows[builder->step], track, EITHER);
    if (row != NONE)
      row_touch(diagram_row(diagram, row), column_of(diagram->story, event->array, event->index),
                TOUCH_CONFLICT);
  }
}
