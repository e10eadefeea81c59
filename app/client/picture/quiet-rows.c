/* Finds the columns and the rows that show nothing but cells past the data. */
#include "picture/diagram.h"

enum { FEW_COLUMNS = 16, READABLE_COLUMNS = 64 };

int32_t diagram_head_columns(const Diagram *diagram)
{
  int64_t data = diagram->story->data_columns;
  bool has_tail = diagram->column_count > FEW_COLUMNS &&
                  diagram->column_count >= (data <= READABLE_COLUMNS ? 2 : 4) * data;
  return has_tail ? diagram->story->data_columns : diagram->column_count;
}

/* Whether the only values that reach the row's head come straight down from a row above. */
static bool passes_data_on(const Diagram *diagram, const Row *row, int32_t head)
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
  Phase phase = story_step_name(diagram->story, row->step)->phase;
  return written == 0 || (written == copies && phase != PHASE_LOAD && phase != PHASE_STORE);
}

void quiet_rows_build(Diagram *diagram)
{
  int32_t head = diagram_head_columns(diagram);
  for (guint i = 0; i < diagram->rows->len; i++) {
    Row *row = diagram_row(diagram, i);
    row->is_quiet = diagram_track(diagram, row->track)->count > head && !row->has_ruler &&
                    (int32_t)i != diagram->judged_row && passes_data_on(diagram, row, head);
  }
  /* A row is not quiet if an edge other than a straight copy starts in it. */
  for (guint i = 0; i < diagram->rows->len; i++) {
    const Row *row = diagram_row(diagram, i);
    for (guint k = 0; !row->is_quiet && k < row->edges->len; k++) {
      const Edge *edge = &g_array_index(row->edges, Edge, k);
      bool passes = edge->operation == OP_COPY && edge->from_column == edge->to_column;
      if (!passes && MAX(edge->from_column, edge->to_column) < head)
        diagram_row(diagram, edge->from_row)->is_quiet = false;
    }
  }
}
