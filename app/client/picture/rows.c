/* Gives each step its rows: one for each lane that it wrote or that has a fault, after one for each
 * lane that it drew on and that the step before does not show. Then joins them with edges. */
#include "story/model.h"
#include "story/phrase.h"

enum { MAX_SOURCE_ROWS = 3, NEAR_ROWS = 2, MAX_WRITTEN_ROWS = 4 };

typedef struct {
  Story *story;
  int step;
  Chapter *chapter;
  Slice previous; /* the rows of the step before */
  bool has_edges;
  int source_rows;
} Builder;

Row *rows_append(Story *story, int step, int32_t lane)
{
  Row row = {
      .step = step,
      .lane = lane,
      .touches = g_array_new(FALSE, FALSE, sizeof(Touch)),
      .edges = g_array_new(FALSE, FALSE, sizeof(Edge)),
  };
  g_array_append_val(story->rows, row);
  story_chapter(story, step)->rows.count++;
  return story_row(story, story->rows->len - 1);
}

void row_touch(Row *row, int32_t column, uint32_t flags)
{
  if (column >= 0)
    g_array_append_vals(row->touches, &(Touch){column, flags, .finding = NONE}, 1);
}

typedef enum { BEFORE = 1, AFTER = 2, EITHER = BEFORE | AFTER } Moment;

/* A lane that the step doesn't write is the same before it and after. */
static Moment moments(const Row *row)
{
  if (row->is_before)
    return BEFORE;
  return row->is_written ? AFTER : EITHER;
}

/* The last of these rows that shows the lane at that moment, or NONE. */
static int32_t find_row(const Story *story, Slice rows, int32_t lane, Moment moment)
{
  for (uint32_t i = slice_end(rows); i-- > rows.first;) {
    const Row *row = story_row(story, i);
    if (row->lane == lane && (moment & moments(row)))
      return (int32_t)i;
  }
  return NONE;
}

/* The row beside which a bad access stands: either half of a double buffer will do. */
static int32_t find_spill_row(const Story *story, Slice rows, const Event *event)
{
  int32_t lane = lane_of(story, event->array, event->index);
  if (column_of(story, event->array, event->index) >= 0)
    return find_row(story, rows, lane, EITHER);
  for (uint32_t i = slice_end(rows); i-- > rows.first;)
    if (story_lane(story, story_row(story, i)->lane)->array == event->array)
      return (int32_t)i;
  return NONE;
}

/* A load or a store that leaves every value in its column speaks for itself. */
static bool needs_edges(const Story *story, const Chapter *chapter)
{
  if (chapter->name.phase != PHASE_LOAD && chapter->name.phase != PHASE_STORE)
    return true;
  for (uint32_t i = chapter->writes.first; i < slice_end(chapter->writes); i++) {
    const Write *write = story_write(story, i);
    if (write->operation >= OP_COMBINE)
      return true;
    if (write->sources.count && place_lane(story, &write->place) == chapter->main_lane &&
        story_has_data_at(story, &write->place) &&
        lane_offset(story, write_source(story, write, 0)) != lane_offset(story, &write->place))
      return true;
  }
  return false;
}

static bool has_lane(const GArray *lanes, int32_t lane)
{
  for (guint i = 0; i < lanes->len; i++)
    if (g_array_index(lanes, int32_t, i) == lane)
      return true;
  return false;
}

/* Of the lanes that the step writes, or of the others. A row far above is shown again. */
static void add_source_rows(Builder *builder, const GArray *written, bool are_written)
{
  uint32_t near_count = MIN(builder->previous.count, NEAR_ROWS);
  Slice near = {slice_end(builder->previous) - near_count, near_count};
  Story *story = builder->story;
  Chapter *chapter = builder->chapter;
  for (uint32_t i = chapter->writes.first; i < slice_end(chapter->writes); i++) {
    Slice sources = story_write(story, i)->sources;
    for (uint32_t k = sources.first; k < slice_end(sources); k++) {
      const Operand *source = story_source(story, k);
      int32_t lane = place_lane(story, &source->place);
      if (!source->same_step && !source->stale && builder->source_rows < MAX_SOURCE_ROWS &&
          has_lane(written, lane) == are_written &&
          column_of(story, source->place.array, source->place.index) >= 0 &&
          find_row(story, near, lane, AFTER) == NONE &&
          find_row(story, chapter->rows, lane, BEFORE) == NONE) {
        rows_append(story, builder->step, lane)->is_before = are_written;
        builder->source_rows++;
      }
    }
  }
}

static void list_lane(GArray *lanes, int32_t lane)
{
  if (!has_lane(lanes, lane))
    g_array_append_val(lanes, lane);
}

/* Registers come first, since stores are made from them; and the output last, over what is
 * expected of it. */
static GArray *list_written_lanes(const Builder *builder)
{
  const Story *story = builder->story;
  const Chapter *chapter = builder->chapter;
  GArray *lanes = g_array_new(FALSE, FALSE, sizeof(int32_t));
  for (uint32_t i = chapter->writes.first; i < slice_end(chapter->writes); i++)
    if (story_write(story, i)->place.array == NONE)
      list_lane(lanes, LANE_REGISTERS);
  for (uint32_t i = chapter->writes.first; i < slice_end(chapter->writes); i++)
    if (lanes->len < MAX_WRITTEN_ROWS)
      list_lane(lanes, place_lane(story, &story_write(story, i)->place));
  list_lane(lanes, chapter->main_lane);
  for (guint i = 0; i + 1 < lanes->len; i++) {
    int32_t *pair = &g_array_index(lanes, int32_t, i);
    int32_t lane = pair[0];
    if (lane_is_output(story, story_lane(story, lane))) {
      pair[0] = pair[1];
      pair[1] = lane;
    }
  }
  return lanes;
}

static void show_lane(Builder *builder, GArray *written, int32_t lane, bool whole_array)
{
  Story *story = builder->story;
  for (guint i = 0; i < written->len; i++) {
    int32_t other = g_array_index(written, int32_t, i);
    if (other == lane ||
        (whole_array && story_lane(story, other)->array == story_lane(story, lane)->array))
      return;
  }
  if (find_row(story, builder->chapter->rows, lane, EITHER) == NONE)
    rows_append(story, builder->step, lane);
}

static void add_bad_rows(Builder *builder, GArray *written, bool are_local)
{
  Story *story = builder->story;
  Slice events = story_events(story, builder->step);
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(story->trace, i);
    if (event_is_bad(event) && event_is_memory(story->trace, event) != are_local)
      show_lane(builder, written, lane_of(story, event->array, event->index),
                column_of(story, event->array, event->index) < 0);
  }
}

/* In the order that leaves the fewest edges passing other rows. */
static void add_rows(Builder *builder)
{
  Story *story = builder->story;
  Chapter *chapter = builder->chapter;
  g_autoptr(GArray) written = list_written_lanes(builder);
  add_bad_rows(builder, written, true);
  if (builder->has_edges) {
    add_source_rows(builder, written, false);
    add_source_rows(builder, written, true);
  }
  add_bad_rows(builder, written, false);
  for (uint32_t i = chapter->marks.first; i < slice_end(chapter->marks); i++) {
    const Mark *mark = story_mark(story, i);
    if (mark->array != NONE && column_of(story, mark->array, mark->index) >= 0)
      show_lane(builder, written, lane_of(story, mark->array, mark->index), false);
  }
  for (guint i = 0; i < written->len; i++) {
    Row *row = rows_append(story, builder->step, g_array_index(written, int32_t, i));
    row->is_written = true;
    row->has_title = row->lane == chapter->main_lane;
  }
}

static int32_t find_source_row(const Builder *builder, const Operand *source)
{
  const Story *story = builder->story;
  int32_t lane = place_lane(story, &source->place);
  if (source->stale)
    return NONE;
  if (source->same_step)
    return find_row(story, builder->chapter->rows, lane, AFTER);
  int32_t row = find_row(story, builder->chapter->rows, lane, BEFORE);
  return row != NONE ? row : find_row(story, builder->previous, lane, AFTER);
}

static void add_write(Builder *builder, const Write *write)
{
  Story *story = builder->story;
  const Event *event = trace_event(story->trace, write->place.event);
  int32_t to_row = find_row(story, builder->chapter->rows, place_lane(story, &write->place), AFTER);
  int32_t to_column = column_of(story, write->place.array, write->place.index);
  if (to_row == NONE || to_column < 0)
    return;
  if (!event_is_bad(event))
    row_touch(story_row(story, to_row), to_column, TOUCH_WRITTEN);
  for (uint32_t i = 0; builder->has_edges && i < write->sources.count; i++) {
    const Operand *source = story_source(story, write->sources.first + i);
    Edge edge = {find_source_row(builder, source),
                 column_of(story, source->place.array, source->place.index),
                 to_column,
                 source->place.event,
                 event->thread,
                 write->operation};
    if (edge.from_row == NONE || edge.from_row > to_row || edge.from_column == COLUMN_HIDDEN ||
        (edge.from_row == to_row && edge.from_column == to_column))
      continue;
    g_array_append_val(story_row(story, to_row)->edges, edge);
    Row *from = story_row(story, edge.from_row);
    row_touch(from, edge.from_column, from->step == builder->step ? TOUCH_READ : TOUCH_SOURCE);
  }
}

static bool spills_on(const Story *story, const Event *event, Side side)
{
  return side == SIDE_LEFT ? event->index < 0
                           : event->index >= trace_array(story->trace, event->array)->length;
}

static void count_spill(Builder *builder, int32_t row, Side side)
{
  Story *story = builder->story;
  Spill spill = {.low = INT64_MAX, .high = INT64_MIN};
  g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(int));
  Slice events = story_events(story, builder->step);
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(story->trace, i);
    if (!event_is_bad(event) || !spills_on(story, event, side) ||
        find_spill_row(story, builder->chapter->rows, event) != row)
      continue;
    spill.reads += event->kind == EVENT_LOAD;
    spill.writes += event->kind == EVENT_STORE;
    spill.low = MIN(spill.low, event->index);
    spill.high = MAX(spill.high, event->index);
    g_array_append_vals(threads, &(int){event->thread}, 1);
  }
  if (threads->len == 0)
    return;
  spill.threads = story_printf(story, "%s", phrase_threads(threads, NULL).text);
  story_row(story, row)->spills[side] = spill;
}

static void add_accesses(Builder *builder)
{
  Story *story = builder->story;
  Slice rows = builder->chapter->rows;
  Slice events = story_events(story, builder->step);
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(story->trace, i);
    int32_t column = event_is_access(event) ? column_of(story, event->array, event->index) : NONE;
    int32_t row = column < 0 ? NONE : find_spill_row(story, rows, event);
    if (row == NONE)
      continue;
    bool is_load = event->kind == EVENT_LOAD;
    if (event_is_bad(event))
      g_array_append_vals(story_row(story, row)->touches,
                          &(Touch){column, 0, is_load, !is_load, NONE}, 1);
    else if (is_load && (builder->chapter->writes.count == 0 || !story_row(story, row)->has_title))
      row_touch(story_row(story, row), column, TOUCH_READ);
  }
  for (uint32_t row = rows.first; builder->chapter->name.faulty && row < slice_end(rows); row++)
    for (Side side = 0; side < SIDE_COUNT; side++)
      count_spill(builder, (int32_t)row, side);
}

static void add_marks(Builder *builder)
{
  Story *story = builder->story;
  const Chapter *chapter = builder->chapter;
  for (uint32_t i = chapter->marks.first; i < slice_end(chapter->marks); i++) {
    const Mark *mark = story_mark(story, i);
    int32_t column = mark->array == NONE ? NONE : column_of(story, mark->array, mark->index);
    if (column < 0)
      continue;
    int32_t row = find_row(story, chapter->rows, lane_of(story, mark->array, mark->index), EITHER);
    g_array_append_vals(story_row(story, row)->touches,
                        &(Touch){.column = column, .finding = mark->finding}, 1);
  }
}

static void add_conflict(Builder *builder)
{
  Story *story = builder->story;
  const Conflict *conflict = &builder->chapter->conflict;
  for (int i = 0; conflict->ways > 1 && i < conflict->ways; i++) {
    const Event *event = trace_event(story->trace, conflict->events[i]);
    int32_t lane = lane_of(story, event->array, event->index);
    int32_t row = find_row(story, builder->chapter->rows, lane, EITHER);
    if (row != NONE)
      row_touch(story_row(story, row), column_of(story, event->array, event->index),
                TOUCH_CONFLICT);
  }
}

static int compare_edges(const void *one, const void *other)
{
  return COMPARE(((const Edge *)one)->to_column, ((const Edge *)other)->to_column);
}

void rows_build(Story *story)
{
  Slice previous = {0, 0};
  for (int step = 0; step < story_step_count(story); step++) {
    Chapter *chapter = story_chapter(story, step);
    Builder builder = {story, step, chapter, previous, needs_edges(story, chapter), 0};
    chapter->rows.first = story->rows->len;
    add_rows(&builder);
    for (uint32_t i = chapter->writes.first; i < slice_end(chapter->writes); i++)
      add_write(&builder, story_write(story, i));
    add_accesses(&builder);
    add_marks(&builder);
    add_conflict(&builder);
    previous = chapter->rows;
  }
  for (guint i = 0; i < story->rows->len; i++) {
    row_merge_touches(story_row(story, i));
    g_array_sort(story_row(story, i)->edges, compare_edges);
  }
}
