/* Looks up what a cell or a register held after a step. */
#include "story/model.h"

int place_compare(const void *one, const void *other)
{
  const Place *a = one;
  const Place *b = other;
  if (a->array != b->array)
    return COMPARE(a->array, b->array);
  return a->index != b->index ? COMPARE(a->index, b->index) : COMPARE(a->event, b->event);
}

static int compare_readbacks(const void *one, const void *other)
{
  return COMPARE(((const Readback *)one)->step, ((const Readback *)other)->step);
}

bool cells_is_sighting(const Story *story, const Event *event)
{
  const Trace *trace = story->trace;
  if (event->kind != EVENT_LOAD || event->array == NONE || event_is_bad(event) ||
      event->operand[0] != NONE || trace->view.launches > 1)
    return false;
  const Array *array = trace_array(trace, event->array);
  int64_t offset = event->index - array->kept_from;
  return array->space == SPACE_GLOBAL && offset >= 0 && offset < array->kept_count &&
         trace_cell(trace, array->initial + offset)->value != event->value &&
         dim3_volume(trace_launch(trace, trace->view.launch)->grid) > 1;
}

void cells_index_stores(Story *story)
{
  const Trace *trace = story->trace;
  for (guint i = 0; i < trace->events->len; i++) {
    const Event *event = trace_event(trace, i);
    if (event->kind == EVENT_STORE && event_is_memory(trace, event) && !event_is_bad(event))
      g_array_append_vals(story->stores, &(Place){(int32_t)i, event->array, event->index}, 1);
    else if (cells_is_sighting(story, event))
      g_array_append_vals(story->sightings, &(Place){(int32_t)i, event->array, event->index}, 1);
  }
  g_array_sort(story->sightings, place_compare);
  g_array_sort(story->stores, place_compare);

  g_array_set_size(story->views, trace->arrays->len);
  for (guint i = 0; i < story->views->len; i++)
    story_view(story, i)->readbacks = g_array_new(FALSE, FALSE, sizeof(Readback));
  for (guint i = 0; i < trace->readbacks->len; i++) {
    const Readback *readback = trace_readback(trace, i);
    g_array_append_vals(story_view(story, readback->array)->readbacks, readback, 1);
  }
  for (guint i = 0; i < story->views->len; i++)
    g_array_sort(story_view(story, i)->readbacks, compare_readbacks);
}

guint count_before(GArray *table, const void *key, GCompareFunc compare)
{
  size_t size = g_array_get_element_size(table);
  guint low = 0;
  guint high = table->len;
  while (low < high) {
    guint middle = low + ((high - low) / 2);
    if (compare(table->data + (middle * size), key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* The cell's last event in a table of places, up to the end of the step; or NONE. */
static int32_t find_last(const Story *story, GArray *places, CellAt at)
{
  if (at.step == NONE)
    return NONE;
  Place key = {(int32_t)slice_end(story_events(story, at.step)), at.array, at.index};
  guint count = count_before(places, &key, place_compare);
  const Place *last = count ? &g_array_index(places, Place, count - 1) : NULL;
  return last && last->array == at.array && last->index == at.index ? last->event : NONE;
}

int32_t story_cell_writer(const Story *story, CellAt at)
{
  return find_last(story, at.array == NONE ? story->held : story->stores, at);
}

/* Another block's write has no step here, so it shows from just before the step that reads it. */
static const Event *find_sighting(const Story *story, CellAt at, int32_t writer)
{
  at.step = MIN(at.step + 1, story_step_count(story) - 1);
  int32_t load = find_last(story, story->sightings, at);
  return load > writer ? trace_event(story->trace, load) : NULL;
}

static void apply_readback(const Story *story, CellAt at, int32_t written_step, Cell *cell)
{
  GArray *readbacks = story_view(story, at.array)->readbacks;
  guint count = count_before(readbacks, &(Readback){.step = at.step + 1}, compare_readbacks);
  const Readback *last = count ? &g_array_index(readbacks, Readback, count - 1) : NULL;
  if (!last || last->step < written_step || at.step == NONE)
    return;
  int64_t offset = at.index - trace_array(story->trace, at.array)->kept_from;
  uint64_t value = g_array_index(story->trace->readback_values, uint64_t, last->first + offset);
  if (value != cell->value)
    *cell = (Cell){value, summary_make(SUMMARY_UNKNOWN, 0, 0)};
}

bool story_cell(const Story *story, CellAt at, Cell *cell)
{
  int32_t writer = story_cell_writer(story, at);
  const Event *store = writer == NONE ? NULL : trace_event(story->trace, writer);
  const Array *array = at.array == NONE ? NULL : trace_array(story->trace, at.array);
  bool is_kept =
      array && at.index >= array->kept_from && at.index - array->kept_from < array->kept_count;
  const Event *sighting = find_sighting(story, at, writer);
  store = sighting ? sighting : store;
  if (store)
    *cell = (Cell){store->value, store->summary};
  else if (is_kept)
    *cell = *trace_cell(story->trace, array->initial + at.index - array->kept_from);
  if (is_kept)
    apply_readback(story, at, store ? store->step : NONE, cell);
  return store || is_kept;
}

bool row_cell(const Story *story, const Row *row, int32_t column, Cell *cell, ScalarType *type)
{
  const Lane *lane = story_lane(story, row->lane);
  if (column < 0 || column >= lane->count)
    return false;
  CellAt at = {row->step - row->is_before, lane->array, lane->first + column};
  if (lane->kind == LANE_RESULT) {
    *cell = trace_output(story->trace, at.index)->cell;
    *type = story->trace->verdict.output_type;
    return true;
  }
  if (!story_cell(story, at, cell))
    return false;
  *type = lane->kind == LANE_ARRAY ? trace_array(story->trace, lane->array)->type
                                   : trace_event(story->trace, story_cell_writer(story, at))->type;
  return true;
}

static int compare_touch_columns(const void *one, const void *other)
{
  return COMPARE(((const Touch *)one)->column, ((const Touch *)other)->column);
}

guint row_first_touch(const Row *row, int32_t column)
{
  return count_before(row->touches, &(Touch){.column = column}, compare_touch_columns);
}

const Touch *row_find_touch(const Row *row, int32_t column)
{
  guint i = row_first_touch(row, column);
  const Touch *touch = i < row->touches->len ? &g_array_index(row->touches, Touch, i) : NULL;
  return touch && touch->column == column ? touch : NULL;
}

void row_merge_touches(Row *row)
{
  g_array_sort(row->touches, compare_touch_columns);
  Touch *touches = (Touch *)(void *)row->touches->data;
  guint count = 0;
  for (guint i = 0; i < row->touches->len; i++) {
    if (count == 0 || touches[count - 1].column != touches[i].column) {
      touches[count++] = touches[i];
      continue;
    }
    Touch *merged = &touches[count - 1];
    merged->flags |= touches[i].flags;
    merged->bad_reads += touches[i].bad_reads;
    merged->bad_writes += touches[i].bad_writes;
    if (merged->finding == NONE)
      merged->finding = touches[i].finding;
  }
  g_array_set_size(row->touches, count);
}

const Output *story_judged_output(const Story *story, int32_t column)
{
  if (story->judged_row == NONE)
    return NULL;
  const Lane *lane = story_lane(story, story_row(story, story->judged_row)->lane);
  if (column < 0 || column >= lane->count || lane->first + column >= story->trace->outputs->len)
    return NULL;
  return trace_output(story->trace, lane->first + column);
}
