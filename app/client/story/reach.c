/* Measures how far the data reaches. A block is often made for far more values than it is given,
 * and then most of its cells hold only padding, and most of its threads do nothing. */
#include "story/model.h"

enum { FEW_COLUMNS = 16, READABLE_COLUMNS = 64 };

static void reach_to(Story *story, const Place *place)
{
  int64_t end = MIN(lane_offset(story, place), TRACE_MAX_ARRAY_CELLS) + 1;
  story->data_columns = (int32_t)MAX(story->data_columns, end);
}

/* Whether it is a part of the input, or a sum of such, that was there before the block began. */
static bool is_fresh_data(const Trace *trace, const Place *place)
{
  const Event *event = trace_event(trace, place->event);
  return place->array != NONE && event->kind == EVENT_LOAD && event->operand[0] == NONE &&
         summary_depends_on_input(event->summary);
}

static bool is_result(const Trace *trace, const Place *place)
{
  return place->array != NONE && trace_array(trace, place->array)->is_output &&
         place->index < MIN(trace->run.n, trace->verdict.output_length);
}

/* The data reaches as far as it comes in, and as far as the result is taken from. */
void reach_build(Story *story)
{
  const Trace *trace = story->trace;
  bool has_data = false;
  for (guint i = 0; i < story->writes->len; i++) {
    const Write *write = story_write(story, i);
    bool writes_result = is_result(trace, &write->place);
    if (writes_result)
      reach_to(story, &write->place);
    for (uint32_t k = write->sources.first; k < slice_end(write->sources); k++) {
      const Place *from = &story_source(story, k)->place;
      bool is_fresh = is_fresh_data(trace, from);
      bool moves_across = from->array != write->place.array;
      has_data |= is_fresh;
      if (is_fresh || (writes_result && moves_across))
        reach_to(story, from);
      if (is_fresh && moves_across)
        reach_to(story, &write->place);
    }
  }
  if (!has_data) {
    story->data_columns = INT32_MAX;
    return;
  }
  /* A few values are easier to follow in a whole tree. */
  if (story->data_columns <= FEW_COLUMNS)
    story->data_columns = 1 << g_bit_storage(MAX(story->data_columns, 2) - 1);
  else
    story->data_columns = (story->data_columns + 7) / 8 * 8;
}

bool story_has_data_at(const Story *story, const Place *place)
{
  return lane_offset(story, place) < story->data_columns;
}

int32_t story_head_columns(const Story *story)
{
  int64_t data = story->data_columns;
  bool has_tail = story->column_count > FEW_COLUMNS &&
                  story->column_count >= (data <= READABLE_COLUMNS ? 2 : 4) * data;
  return has_tail ? story->data_columns : story->column_count;
}

/* Whether the only values that reach the row's head come straight down from a row above. */
static bool passes_data_on(const Story *story, const Row *row, int32_t head)
{
  guint copies = 0;
  for (; copies < row->edges->len; copies++) {
    const Edge *edge = &g_array_index(row->edges, Edge, copies);
    if (edge->to_column >= head)
      break;
    if (edge->operation != OP_COPY || edge->from_column != edge->to_column)
      return false;
  }
  guint written = 0;
  for (guint i = row_first_touch(row, head); i-- > 0;)
    written += (g_array_index(row->touches, Touch, i).flags & TOUCH_WRITTEN) != 0;
  Phase phase = story_step_name(story, row->step)->phase;
  return written == 0 || (written == copies && phase != PHASE_LOAD && phase != PHASE_STORE);
}

void reach_find_quiet_rows(Story *story)
{
  int32_t head = story_head_columns(story);
  for (guint i = 0; i < story->rows->len; i++) {
    Row *row = story_row(story, i);
    row->is_quiet = story_lane(story, row->lane)->count > head && !row->has_ruler &&
                    (int32_t)i != story->judged_row && passes_data_on(story, row, head);
  }
  /* An edge that does more than that must start at a value. */
  for (guint i = 0; i < story->rows->len; i++) {
    const Row *row = story_row(story, i);
    for (guint k = 0; !row->is_quiet && k < row->edges->len; k++) {
      const Edge *edge = &g_array_index(row->edges, Edge, k);
      bool passes = edge->operation == OP_COPY && edge->from_column == edge->to_column;
      if (!passes && MAX(edge->from_column, edge->to_column) < head)
        story_row(story, edge->from_row)->is_quiet = false;
    }
  }
}
