/* Answers the viewport's questions: what is under a point, and where to scroll. */
#include "draw/geometry.h"
#include "story/phrase.h"

static Point to_units(const Layout *layout, Point point)
{
  return (Point){point.x / layout->scale, point.y / layout->scale};
}

static Box to_pixels(const Layout *layout, Box box, Point origin)
{
  double scale = layout->scale;
  return (Box){(box.x - origin.x) * scale, (box.y - origin.y) * scale, box.width * scale,
               box.height * scale};
}

static bool contains(Box box, Point point)
{
  return point.x >= box.x && point.x < box.x + box.width && point.y >= box.y &&
         point.y < box.y + box.height;
}

static Box step_box(const Layout *layout, int step)
{
  Slice rows = story_chapter(layout->story, step)->rows;
  double top = layout->rows[rows.first].top;
  return (Box){0, top, layout->width, layout->rows[slice_end(rows) - 1].bottom - top};
}

Box layout_step_box(const Layout *layout, int step)
{
  return to_pixels(layout, step_box(layout, step), (Point){0, 0});
}

/* Scrolling. */

static Point clamp_scroll(const Layout *layout, Point units)
{
  return (Point){CLAMP(units.x, 0, layout->width - layout->view_width) * layout->scale,
                 CLAMP(units.y, 0, layout->height - layout->view_height) * layout->scale};
}

/* The least move that puts start..end between `near` and `far` in the viewport; start wins. */
static double bring_into_view(double scroll, double start, double end, double near, double far)
{
  return MIN(MAX(scroll, end - far), start - near);
}

static bool find_fault(const Layout *layout, int32_t row, Box *box)
{
  for (Side side = 0; side < SIDE_COUNT; side++) {
    if (geometry_has_badge(layout, row, side)) {
      *box = geometry_badge(layout, row, side);
      return true;
    }
  }
  GArray *touches = story_row(layout->story, row)->touches;
  for (guint i = 0; i < touches->len; i++) {
    const Touch *touch = &g_array_index(touches, Touch, i);
    if (touch->bad_reads || touch->bad_writes || touch->finding != NONE) {
      *box = geometry_cell(layout, row, touch->column);
      return true;
    }
  }
  return false;
}

/* The thread's cell. With no thread: a written cell, unless one is in view already. */
static bool find_work(const Layout *layout, int step, int thread, double scroll_x, Box *box)
{
  const Story *story = layout->story;
  const Chapter *chapter = story_chapter(story, step);
  bool found = false;
  for (uint32_t i = chapter->writes.first; i < slice_end(chapter->writes); i++) {
    const Place *place = &story_write(story, i)->place;
    int32_t column = column_of(story, place->array, place->index);
    if (column < 0 || (thread != NONE && trace_event(story->trace, place->event)->thread != thread))
      continue;
    Box cell = geometry_cell(layout, (int32_t)chapter->rows.first, column);
    if (cell.x - scroll_x >= layout->gutter && cell.x + cell.width - scroll_x <= layout->threads_x)
      return false;
    if (!found)
      *box = cell;
    found = true;
  }
  return found;
}

Point layout_reveal(const Layout *layout, Point scroll, int step, int thread)
{
  if (step < 0 || step >= story_step_count(layout->story))
    return (Point){0, 0};
  Point at = to_units(layout, scroll);
  Slice rows = story_chapter(layout->story, step)->rows;
  Box box = step_box(layout, step);
  double end = slice_end(rows) == layout->story->rows->len ? layout->height - LEGEND_HEIGHT
                                                           : box.y + box.height + 4;
  double start = rows.first > 0 ? layout->rows[rows.first - 1].y - 6 : 0;
  double room = layout->view_height - LEGEND_HEIGHT;
  at.y = bring_into_view(at.y, MAX(start, MIN(box.y, end - room + RULER_HEIGHT)), end, RULER_HEIGHT,
                         room);

  bool found = false;
  for (uint32_t row = rows.first; !found && row < slice_end(rows); row++)
    found = find_fault(layout, (int32_t)row, &box);
  if (found || find_work(layout, step, thread, at.x, &box))
    at.x = bring_into_view(at.x, box.x - MARGIN, box.x + box.width + MARGIN, layout->gutter,
                           layout->threads_x);
  return clamp_scroll(layout, at);
}

Point layout_keep_anchor(const Layout *from, const Layout *to, Point scroll, Point anchor)
{
  if (!from->rows || !to->rows)
    return (Point){0, 0};
  Point old = to_units(from, (Point){scroll.x + anchor.x, scroll.y + anchor.y});
  Point pinned = to_units(to, anchor);
  double x = to->columns_x + ((old.x - from->columns_x) / from->pitch * to->pitch);
  return clamp_scroll(to, (Point){x - pinned.x, (old.y / from->height * to->height) - pinned.y});
}

/* Hit testing. */

Box layout_expected_link(const Layout *layout, Point scroll)
{
  if (!layout->rows)
    return (Box){0, 0, 0, 0};
  Box box = {MARGIN - 4, layout->expected_y - (EXPECTED_HEIGHT / 2), layout->gutter - MARGIN + 2,
             EXPECTED_HEIGHT - 2};
  return to_pixels(layout, box, (Point){0, to_units(layout, scroll).y});
}

static bool hit_thread(const Layout *layout, int32_t row, Point point, Hit *hit, Box *box)
{
  const Story *story = layout->story;
  for (int thread = 0; story_row(story, row)->has_title && thread < story->thread_count; thread++) {
    *box = geometry_thread(layout, row, thread);
    Box target = layout->dots_per_line ? box_grow(*box, 0.5)
                                       : (Box){box->x, box->y - 4, box->width, box->height + 8};
    if (contains(target, point)) {
      hit->kind = HIT_THREAD;
      hit->thread = thread;
      return true;
    }
  }
  return false;
}

/* The row of the panel, nearest to this one, that has bad accesses on this side. */
static const Row *nearest_spill(const Story *story, int32_t row, Side side)
{
  Slice panel = story_row(story, row)->panel;
  int32_t best = NONE;
  for (int32_t i = (int32_t)panel.first; i < (int32_t)slice_end(panel); i++)
    if (story_row(story, i)->spills[side].threads &&
        (best == NONE || ABS(i - row) < ABS(best - row)))
      best = i;
  return story_row(story, best);
}

static bool hit_zone(const Layout *layout, int32_t row, Point point, Hit *hit, Box *box)
{
  for (Side side = 0; side < SIDE_COUNT; side++) {
    if (!geometry_zone(layout, row, side) || !contains(geometry_zone_box(layout, row, side), point))
      continue;
    const Row *spilling = nearest_spill(layout->story, row, side);
    *box = geometry_badge(layout, row, side);
    hit->kind = HIT_FAULT;
    hit->step = spilling->step;
    hit->array = story_lane(layout->story, spilling->lane)->array;
    hit->index = spilling->spills[side].low;
    return true;
  }
  return false;
}

static bool hit_cell(const Layout *layout, int32_t row, Point point, Hit *hit, Box *box)
{
  const Story *story = layout->story;
  const Row *shown = story_row(story, row);
  const Lane *lane = story_lane(story, shown->lane);
  int32_t column = geometry_column_at(layout, point.x);
  if (column < 0 || column >= lane->count)
    return false;
  *box = geometry_cell(layout, row, column);
  if (!contains(box_grow(*box, 1), point))
    return false;
  hit->kind = lane->kind == LANE_RESULT ? HIT_STEP : HIT_CELL;
  hit->array = lane->array;
  hit->index = lane->first + column;
  hit->row = row;
  CellAt at = {shown->step - shown->is_before, hit->array, hit->index};
  int32_t writer = lane->kind == LANE_RESULT ? NONE : story_cell_writer(story, at);
  hit->thread = writer == NONE ? NONE : trace_event(story->trace, writer)->thread;
  return true;
}

Hit layout_hit(const Layout *layout, Point scroll, Point point)
{
  Hit hit = {.step = NONE, .array = NONE, .thread = NONE, .row = NONE};
  Point origin = to_units(layout, scroll);
  Point seen = to_units(layout, point);
  Box view = {0, 0, layout->view_width, layout->view_height - LEGEND_HEIGHT};
  if (!layout->rows || !contains(view, seen) ||
      (seen.y < RULER_HEIGHT && geometry_pinned_ruler(layout, origin.y) != NONE))
    return hit;
  if (contains(layout_expected_link(layout, scroll), point)) {
    hit.kind = HIT_EXPECTED;
    hit.box = layout_expected_link(layout, scroll);
    return hit;
  }
  if (seen.x < layout->gutter || seen.x >= layout->threads_x)
    origin.x = 0;
  Point at = {seen.x + origin.x, seen.y + origin.y};
  int32_t row = geometry_row_at(layout, at.y);
  if (at.y < layout->rows[row].top || at.y >= layout->rows[row].bottom)
    return hit;
  hit.kind = HIT_STEP;
  hit.step = story_row(layout->story, row)->step;
  Box box;
  bool found = seen.x >= layout->threads_x
                   ? hit_thread(layout, row, at, &hit, &box)
                   : seen.x >= layout->gutter && (hit_zone(layout, row, at, &hit, &box) ||
                                                  hit_cell(layout, row, at, &hit, &box));
  hit.box = to_pixels(layout, found ? box : step_box(layout, hit.step), origin);
  return hit;
}

/* Tooltips. */

static char *describe_fault(const Story *story, const Hit *hit)
{
  Slice rows = story_chapter(story, hit->step)->rows;
  const Array *array = trace_array(story->trace, hit->array);
  for (uint32_t i = rows.first; i < slice_end(rows); i++) {
    const Row *row = story_row(story, i);
    const Spill *spill = &row->spills[hit->index < 0 ? SIDE_LEFT : SIDE_RIGHT];
    if (spill->threads && story_lane(story, row->lane)->array == hit->array)
      return g_strdup_printf("%s is out of bounds: %s and %s by %s in step %d. %s",
                             phrase_cells(array, spill->low, spill->high).text,
                             phrase_count(spill->reads, "read").text,
                             phrase_count(spill->writes, "write").text, spill->threads,
                             hit->step + 1, phrase_bounds(array).text);
  }
  return NULL;
}

static char *describe_cell(const Story *story, const Hit *hit)
{
  const Row *row = story_row(story, hit->row);
  int32_t column = (int32_t)(hit->index - story_lane(story, row->lane)->first);
  g_autofree char *history =
      story_cell_history(story, (CellAt){row->step - row->is_before, hit->array, hit->index});
  GString *text = g_string_new(history);
  const Touch *touch = row_find_touch(row, column);
  Cell expected;
  if (touch && (touch->flags & TOUCH_WRONG) && story_expected(story, column, &expected))
    g_string_append_printf(text, " It should be %s.",
                           phrase_value(story->trace->run.output_type, expected.value).text);
  if (touch && touch->finding != NONE && trace_finding(story->trace, touch->finding)->title)
    g_string_append_printf(text, "\n%s.", trace_finding(story->trace, touch->finding)->title);
  return g_string_free(text, FALSE);
}

char *layout_describe(const Layout *layout, const Hit *hit, int current_step)
{
  const Story *story = layout->story;
  bool is_filled_in = current_step == NONE || hit->step <= current_step;
  if (hit->kind == HIT_FAULT)
    return describe_fault(story, hit);
  if (hit->kind == HIT_CELL && is_filled_in)
    return describe_cell(story, hit);
  if (hit->kind == HIT_THREAD && is_filled_in)
    return story_sentence(story, hit->step, hit->thread);
  if (hit->kind == HIT_EXPECTED)
    return g_strdup("Change which scan the output is checked against");
  return NULL;
}
