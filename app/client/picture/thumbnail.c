/* Draws a thumbnail: the edges and written cells of the first rows. */
#include "picture/thumbnail.h"

#include "picture/frame.h"

enum { MAX_ROWS = 24, MAX_COLUMNS = 32 };

typedef struct {
  Box box;
  double columns, rows;
} Grid;

static Point grid_point(const Grid *grid, double column, double row)
{
  return (Point){grid->box.x +
                     ((CLAMP(column, -0.5, grid->columns) + 0.5) * grid->box.width / grid->columns),
                 grid->box.y + ((row + 0.5) * grid->box.height / grid->rows)};
}

static void draw_row(cairo_t *cr, const Story *story, const Palette *palette, const Grid *grid,
                     int32_t index)
{
  const Row *row = diagram_row(diagram_of(story), index);
  Color ink = palette_step_hue(palette, story_step_name(story, row->step)).ink;
  double radius =
      MIN(grid->box.width / MIN(grid->columns, MAX_COLUMNS), grid->box.height / grid->rows) * 0.3;
  for (guint i = 0; i < row->edges->len; i += ((row->edges->len / (2 * MAX_COLUMNS)) | 1)) {
    const Edge *edge = &g_array_index(row->edges, Edge, i);
    double from = edge->from_column == COLUMN_RIGHT_ZONE ? grid->columns : edge->from_column;
    path_line(cr, grid_point(grid, from, edge->from_row), grid_point(grid, edge->to_column, index));
  }
  paint_stroke(cr, ink, CLAMP(radius * 0.6, 0.7, 1.5));
  for (guint i = 0; i < row->touches->len; i += (row->touches->len / MAX_COLUMNS) + 1) {
    const Touch *touch = &g_array_index(row->touches, Touch, i);
    bool is_bad = touch_is_bad(touch);
    if (!is_bad && !(touch->flags & (TOUCH_WRITTEN | TOUCH_READ)))
      continue;
    path_circle(cr, grid_point(grid, touch->column, index), CLAMP(radius, 1, 3));
    paint_color(cr, is_bad ? palette->fault.ink : ink);
    cairo_fill(cr);
  }
}

void thumbnail_draw(cairo_t *cr, const Story *story, const Palette *palette, Box box)
{
  const Trace *trace = story->trace;
  cairo_save(cr);
  cairo_rectangle(cr, box.x, box.y, box.width, box.height);
  cairo_clip(cr);
  Grid grid = {box, diagram_of(story)->column_count, MIN(diagram_of(story)->rows->len, MAX_ROWS)};
  bool has_error = trace_count_findings(trace, SEVERITY_ERROR) > 0;
  for (int32_t row = 0; row < (int32_t)grid.rows; row++)
    draw_row(cr, story, palette, &grid, row);
  if (has_error) {
    Point corner = {box.x + box.width - 7, box.y + 7};
    draw_symbol(&(Frame){.cr = cr, .palette = palette}, trace_finding(trace, 0)->kind,
                diagram_of(story)->rows->len ? corner : box_middle(box),
                diagram_of(story)->rows->len ? 6 : 11, palette->fault.ink);
  }
  cairo_restore(cr);
}
