/* Prepares the levels of a scan in which every cell adds a neighbour. Such a kernel often reads in
 * one step and writes in the next, which a textbook draws as one level; and its long edges run side
 * by side, so they need more height than a tree's. */
#include "picture/diagram.h"

static bool shows_same_value(const Diagram *diagram, const Row *one, const Row *other,
                             int32_t column)
{
  Cell cells[2];
  ScalarType type = TYPE_I32;
  return row_cell(diagram, one, column, &cells[0], &type) &&
         row_cell(diagram, other, column, &cells[1], &type) && cells[0].value == cells[1].value;
}

static bool is_read_of_level(const Diagram *diagram, const Row *row)
{
  const Row *above = row - 1;
  const Row *below = row + 1;
  if (story_step_facts(diagram->story, row->step)->writes.count > 0 ||
      diagram->step_rows[row->step].count > 1 || row->has_ruler || above->track != row->track ||
      above->is_level_read || below->has_ruler || below->edges->len == 0)
    return false;
  for (guint i = 0; i < row->touches->len; i++)
    if (!shows_same_value(diagram, above, row, g_array_index(row->touches, Touch, i).column))
      return false;
  return true;
}

static int32_t edge_span(const Row *row, guint i)
{
  const Edge *edge = &g_array_index(row->edges, Edge, i);
  return edge->from_column < 0 ? 0 : edge->to_column - edge->from_column;
}

/* Of the row's longest edges, how many start before the first of them ends. */
static int count_parallel_edges(const Row *row)
{
  int32_t span = 0;
  int32_t first = 0;
  int count = 0;
  for (guint i = 0; i < row->edges->len; i++) {
    int32_t column = g_array_index(row->edges, Edge, i).to_column;
    if (ABS(edge_span(row, i)) > ABS(span)) {
      span = edge_span(row, i);
      first = column;
      count = 0;
    }
    count += edge_span(row, i) == span && column - first < ABS(span);
  }
  return count;
}

void levels_build(Diagram *diagram)
{
  for (guint i = 1; i < diagram->rows->len; i++) {
    Row *row = diagram_row(diagram, i);
    row->parallel_edges = count_parallel_edges(row);
    row->is_level_read = i + 1 < diagram->rows->len && is_read_of_level(diagram, row);
    if (!row->is_level_read)
      continue;
    for (guint k = 0; k < row->touches->len; k++)
      if (g_array_index(row->touches, Touch, k).flags & TOUCH_READ)
        row_touch(row - 1, g_array_index(row->touches, Touch, k).column, TOUCH_SOURCE);
    row_merge_touches(row - 1);
  }
}
