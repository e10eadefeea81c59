/* Groups the rows under rulers, judges the result, and measures the labels. */
#include "story/model.h"
#include "story/phrase.h"

enum { MAX_MEASURED_CELLS = 2048 }; /* of the whole picture; beyond that, a sample */

static const Lane *row_lane(const Story *story, guint row)
{
  return story_lane(story, story_row(story, row)->lane);
}

/* Whether the row shows the output as the run left it. */
static bool shows_result(const Story *story, const Row *row)
{
  const Lane *lane = story_lane(story, row->lane);
  if (!lane_is_output(story, lane) || lane->first >= story->trace->outputs->len)
    return false;
  for (int32_t column = 0; column < lane->count; column++) {
    Cell cell;
    ScalarType type = TYPE_I32;
    if (lane->first + column < story->trace->outputs->len &&
        row_cell(story, row, column, &cell, &type) &&
        cell.value != trace_output(story->trace, lane->first + column)->cell.value)
      return false;
  }
  return true;
}

/* The outputs that this block wrote; or else as many as fit, with the first wrong one in view. */
static Lane choose_result_window(const Story *story)
{
  int64_t total = story->trace->outputs->len;
  int64_t first = NONE;
  int64_t count = 1;
  for (guint i = 0; i < story->rows->len; i++) {
    const Lane *lane = row_lane(story, i);
    count = MAX(count, lane->count);
    if (lane_is_output(story, lane))
      first = lane->first;
  }
  for (int64_t i = 0; first == NONE && i < total; i++)
    if (trace_output(story->trace, i)->wrong)
      first = i - (i % count);
  first = MAX(first, 0);
  return (Lane){LANE_RESULT, NONE, first, (int32_t)CLAMP(total - first, 0, count)};
}

static void judge_result(Story *story)
{
  if (story->trace->verdict.result == RESULT_UNCHECKED)
    return;
  if (!shows_result(story, story_row(story, story->rows->len - 1))) {
    *story_lane(story, LANE_RESULT) = choose_result_window(story);
    if (story_lane(story, LANE_RESULT)->count == 0)
      return;
    rows_append(story, story_step_count(story) - 1, LANE_RESULT);
  }
  story->judged_row = (int32_t)story->rows->len - 1;
  Row *row = story_row(story, story->judged_row);
  for (int32_t column = 0; story_judged_output(story, column); column++)
    if (story_judged_output(story, column)->wrong)
      row_touch(row, column, TOUCH_WRONG);
  row_merge_touches(row);
}

static void group_panel(Story *story, Slice panel)
{
  bool spills[SIDE_COUNT] = {false, false};
  for (uint32_t i = panel.first; i < slice_end(panel); i++)
    for (Side side = 0; side < SIDE_COUNT; side++)
      spills[side] |= story_row(story, i)->spills[side].threads != NULL;
  for (uint32_t i = panel.first; i < slice_end(panel); i++) {
    story_row(story, i)->panel = panel;
    for (Side side = 0; side < SIDE_COUNT; side++)
      story_row(story, i)->panel_spills[side] = spills[side];
  }
}

static void group_panels(Story *story)
{
  Slice panel = {0, 0};
  for (guint i = 0; i < story->rows->len; i++) {
    const Lane *lane = row_lane(story, i);
    const Lane *first = row_lane(story, panel.first);
    if (lane->kind != first->kind || lane->array != first->array) {
      group_panel(story, panel);
      panel = (Slice){i, 0};
    }
    panel.count++;
  }
  group_panel(story, panel);
}

static bool has_spills(const Row *row)
{
  return row->panel_spills[SIDE_LEFT] || row->panel_spills[SIDE_RIGHT];
}

/* Lanes whose columns mean the same indices share a ruler, so that double buffers read as one
 * array over time. An array with bad indices always has its own. */
static bool can_share_ruler(const Story *story, guint index, guint ruler_index)
{
  const Row *row = story_row(story, index);
  const Row *ruler_row = story_row(story, ruler_index);
  const Lane *lane = row_lane(story, index);
  const Lane *ruler = row_lane(story, ruler_index);
  if (row->panel.first != index)
    return true;
  if (has_spills(row) || lane_ruler_start(story, lane) != lane_ruler_start(story, ruler))
    return false;
  if (lane->kind == ruler->kind && lane->array == ruler->array)
    return true;
  if (row->has_title && story_step_name(story, row->step)->phase == PHASE_STORE)
    return lane->count <= (has_spills(ruler_row) ? 1 : 2) * ruler->count;
  return lane->count == ruler->count && ruler_row->has_title && !has_spills(ruler_row);
}

static void place_rulers(Story *story)
{
  guint ruler = 0;
  for (guint i = 0; i < story->rows->len; i++) {
    Row *row = story_row(story, i);
    if (!can_share_ruler(story, i, ruler))
      ruler = i;
    row->has_ruler = ruler == i;
    row->ruler_row = (int32_t)ruler;
    const char *tag = lane_name(story, row->lane);
    bool alternates = lane_is_half(story, row_lane(story, i)) ||
                      row->lane != story_row(story, ruler)->lane ||
                      (!row->has_ruler && row->panel.first == i);
    bool is_named =
        row->has_title && g_str_has_suffix(story_step_name(story, row->step)->subtitle, tag);
    if ((alternates || !row->has_title) && !is_named)
      row->tag = row->has_title && story_step_is_hosts(story, row->step)
                     ? story_printf(story, "to %s", tag)
                     : tag;
  }
}

static void count_columns(Story *story)
{
  story->column_count = 1;
  for (guint i = 0; i < story->rows->len; i++) {
    const Lane *lane = row_lane(story, i);
    story->column_count = MAX(story->column_count, lane->count);
    if (!story_row(story, i)->panel_spills[SIDE_RIGHT])
      continue;
    const Zone *zone = &story_view(story, lane->array)->zones[SIDE_RIGHT];
    if (!zone->folded)
      story->column_count = MAX(story->column_count, (int32_t)(zone->high - lane->first + 1));
  }
}

static void measure_label(Story *story, ScalarType type, Cell cell)
{
  story->has_unknowns |= summary_kind(cell.summary) == SUMMARY_UNKNOWN;
  for (int as_sum = 0; as_sum < 2; as_sum++) {
    int length = (int)g_utf8_strlen(phrase_label(type, cell, as_sum).text, -1);
    story->widest_label[as_sum] = MAX(story->widest_label[as_sum], length);
  }
}

/* The sample includes each row's last column, where the sums are greatest. A longer label that it
 * misses is drawn smaller. */
static void measure_labels(Story *story)
{
  int64_t cells = (int64_t)story->rows->len * story->column_count;
  int32_t stride = (int32_t)MIN((cells / MAX_MEASURED_CELLS) + 1, TRACE_MAX_ARRAY_CELLS);
  for (guint i = 0; i < story->rows->len; i++) {
    for (int32_t column = row_lane(story, i)->count - 1; column >= 0; column -= stride) {
      Cell cell;
      ScalarType type = TYPE_I32;
      if (row_cell(story, story_row(story, i), column, &cell, &type))
        measure_label(story, type, cell);
      if ((int32_t)i == story->judged_row && story_expected(story, column, &cell))
        measure_label(story, story->trace->verdict.output_type, cell);
    }
  }
}

bool story_expected(const Story *story, int32_t column, Cell *cell)
{
  const Output *output = story_judged_output(story, column);
  if (!output)
    return false;
  int64_t last = row_lane(story, story->judged_row)->first + column -
                 (story->trace->verdict.expect == EXPECT_EXCLUSIVE);
  *cell = (Cell){output->expected, last < 0 ? summary_make(SUMMARY_CONSTANT, 0, 0)
                                            : summary_make(SUMMARY_RANGE, 0, (uint32_t)last)};
  return true;
}

void panels_build(Story *story)
{
  if (story->rows->len == 0)
    return;
  judge_result(story);
  group_panels(story);
  place_rulers(story);
  count_columns(story);
  measure_labels(story);
}
