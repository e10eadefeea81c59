/* Draws a thumbnail: a run of several blocks as its blocks, and any other as its tree. */
#include "picture/thumbnail.h"

#include "counts/traffic.h"
#include "picture/frame.h"

enum { MAX_ROWS = 24, MAX_COLUMNS = 32, MAX_LAUNCHES = 5, MAX_BLOCKS = 6 };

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

static Point block_point(const Trace *trace, Box box, BlockAt at)
{
  double count = (double)MIN(dim3_volume(trace_launch(trace, at.launch)->grid), MAX_BLOCKS);
  Grid grid = {box, count, MIN(trace->launches->len, MAX_LAUNCHES)};
  return grid_point(&grid, (double)at.block, at.launch);
}

static void draw_block(cairo_t *cr, const Trace *trace, const Palette *palette, Box box, BlockAt at)
{
  Point middle = block_point(trace, box, at);
  double half = MIN(box.width / MAX_BLOCKS, box.height / MAX_LAUNCHES) * 0.5;
  Traffic traffic = traffic_of_block(trace, at);
  for (guint i = 0; i < traffic.count; i++) {
    if (!traffic_is_look_back(&traffic.rows[i], false) || traffic.rows[i].from_block >= MAX_BLOCKS)
      continue;
    Point from = block_point(trace, box, (BlockAt){at.launch, traffic.rows[i].from_block});
    double top = middle.y - half - MIN(ABS(middle.x - from.x) * 0.45, box.height / 2);
    cairo_move_to(cr, from.x, from.y - half);
    cairo_curve_to(cr, from.x, top, middle.x, top, middle.x, middle.y - half);
  }
  int64_t above =
      at.launch ? MIN(dim3_volume(trace_launch(trace, at.launch - 1)->grid), MAX_BLOCKS) : 0;
  int64_t count = MIN(dim3_volume(trace_launch(trace, at.launch)->grid), MAX_BLOCKS);
  for (int64_t block = at.block * above / count; block * count < (at.block + 1) * above; block++)
    path_line(cr, block_point(trace, box, (BlockAt){at.launch - 1, block}), middle);
  paint_stroke(cr, palette->phases[PHASE_SCAN].ink, 1);
  path_rounded(cr, (Box){middle.x - (1.3 * half), middle.y - half, 2.6 * half, 2 * half}, 1.5);
  paint_color(cr, traffic_fault(trace, at) == NONE ? palette->phases[PHASE_UP_SWEEP].ink
                                                   : palette->fault.ink);
  cairo_fill(cr);
}

static void draw_blocks(cairo_t *cr, const Trace *trace, const Palette *palette, Box box)
{
  for (int32_t launch = (int32_t)MIN(trace->launches->len, MAX_LAUNCHES) - 1; launch >= 0; launch--)
    for (int64_t i = 0; i < MIN(dim3_volume(trace_launch(trace, launch)->grid), MAX_BLOCKS); i++)
      draw_block(cr, trace, palette, box, (BlockAt){launch, i});
}

static bool has_grid(const Trace *trace)
{
  for (guint i = 0; i < trace->launches->len; i++)
    if (dim3_volume(trace_launch(trace, i)->grid) > 1)
      return true;
  return false;
}

void thumbnail_draw(cairo_t *cr, const Story *story, const Palette *palette, Box box)
{
  const Trace *trace = story->trace;
  cairo_save(cr);
  cairo_rectangle(cr, box.x, box.y, box.width, box.height);
  cairo_clip(cr);
  Grid grid = {box, diagram_of(story)->column_count, MIN(diagram_of(story)->rows->len, MAX_ROWS)};
  bool has_error = trace_count_findings(trace, SEVERITY_ERROR) > 0;
  if (diagram_of(story)->rows->len == 0 ? !has_error : has_grid(trace) && trace->view.launches <= 1)
    draw_blocks(cr, trace, palette, box);
  else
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
