/* Draws the faults that a tree can't show: bytes asked against bytes available, and thread
 * against index for a local array. */
#include "picture/frame.h"

#include <math.h>

#define BAR_HEIGHT 20.0
#define AXIS_WIDTH 78.0

static Phrase byte_count(int64_t bytes)
{
  g_autofree char *round = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
  if (bytes < 1 << 14)
    return phrase_count(bytes, "byte");
  g_autoptr(GString) digits = g_string_new(phrase_index(bytes).text);
  for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
    g_string_insert_c(digits, at, ',');
  return phrase_printf("%s bytes (%s)", digits->str, round);
}

static void draw_bars(const Frame *frame, const HostCall *call)
{
  const Palette *palette = frame->palette;
  Color grey = palette->phases[PHASE_LOAD].ink;
  double width = MAX(frame->layout->view_width - (2 * MARGIN), 1);
  double available =
      round(width * (double)MAX(call->bytes_available, 0) / (double)MAX(call->bytes_asked, 1));
  TextStyle style = {14, palette->text, ALIGN_LEFT, true, width};
  g_autofree char *title =
      g_strdup_printf("%s on line %u: %s", call->name, call->line, call->returned);
  draw_text(frame, title, (Point){MARGIN, 18}, style);

  style = (TextStyle){13, palette->text, ALIGN_LEFT, false, width};
  Phrase over = byte_count(call->bytes_asked - call->bytes_available);
  g_autofree char *asked =
      g_strdup_printf("Asked for %s: %s too many", byte_count(call->bytes_asked).text, over.text);
  draw_text(frame, asked, (Point){MARGIN, 45}, style);
  Box excess = {MARGIN + MIN(available, width - 3), 56, MAX(width - available, 3), BAR_HEIGHT};
  paint_fill(frame->cr, (Box){MARGIN, 56, available, BAR_HEIGHT}, grey);
  draw_hatching(frame, excess);
  path_rounded(frame->cr, box_grow(excess, -0.75), 0);
  paint_stroke(frame->cr, palette->fault.ink, 1.5);

  g_autofree char *room =
      g_strdup_printf("%s has %s", call->room, byte_count(call->bytes_available).text);
  draw_text(frame, room, (Point){MARGIN, 93}, style);
  paint_fill(frame->cr, (Box){MARGIN, 104, MAX(available, 1), BAR_HEIGHT}, grey);
}

/* The height at which an index starts; indices rise. */
static double index_y(const IndexPlot *plot, Box area, double index)
{
  return area.y +
         (area.height * ((double)plot->high + 1 - index) / (double)(plot->high - plot->low + 1));
}

static void draw_axes(const Frame *frame, const IndexPlot *plot, Box area, int64_t length)
{
  const Palette *palette = frame->palette;
  double top = index_y(plot, area, (double)length);
  double bottom = index_y(plot, area, 0);
  draw_hatching(frame, area);
  paint_fill(frame->cr, (Box){area.x, top, area.width, MAX(bottom - top, 1)}, palette->ground);
  path_rounded(frame->cr, area, 0);
  paint_stroke(frame->cr, palette->dim_text, 1);
  const int64_t ticks[] = {plot->high, length - 1, 0, plot->low};
  double last_y = -INFINITY;
  for (size_t i = 0; i < G_N_ELEMENTS(ticks); i++) {
    double y = index_y(plot, area, (double)ticks[i] + 0.5);
    bool is_bad = ticks[i] < 0 || ticks[i] >= length;
    if (y - last_y < 12)
      continue;
    bool is_thin = !is_bad && bottom - top < 14; /* one label for all the good indices */
    y = is_thin ? (top + bottom) / 2 : y;
    draw_text(frame,
              phrase_printf("[%s]", phrase_range(is_thin ? 0 : ticks[i], ticks[i]).text).text,
              (Point){area.x - 6, y},
              (TextStyle){12, is_bad ? palette->fault.ink : palette->dim_text, ALIGN_RIGHT, is_bad,
                          AXIS_WIDTH - 8});
    last_y = y;
  }
  TextStyle style = {12, palette->dim_text, ALIGN_MIDDLE, false, area.width - 8};
  if (bottom - top > 16)
    draw_text(frame, "in bounds: these accesses are not plotted",
              (Point){box_middle(area).x, (top + bottom) / 2}, style);
  style.align = ALIGN_LEFT;
  double y = area.y + area.height + 12;
  draw_text(frame, "thread 0", (Point){area.x, y}, style);
  style.align = ALIGN_RIGHT;
  if (frame->story->thread_count > 1)
    draw_text(frame, phrase_printf("thread %d", frame->story->thread_count - 1).text,
              (Point){area.x + area.width, y}, style);
}

static void draw_points(const Frame *frame, const IndexPlot *plot, Box area)
{
  Point pitch = {area.width / plot->columns, area.height / plot->lines};
  double radius = CLAMP(MIN(pitch.x, pitch.y) * 0.45, 1.8, 5);
  for (int column = 0; column < plot->columns; column++) {
    for (int line = 0; line < plot->lines; line++) {
      if (!plot->points[column][line])
        continue;
      Box middle = {area.x + ((column + 0.5) * pitch.x),
                    area.y + area.height - ((line + 0.5) * pitch.y), 0, 0};
      paint_fill(frame->cr, box_grow(middle, radius), frame->palette->fault.ink);
    }
  }
}

static void draw_plot(const Frame *frame, const IndexPlot *plot, double top)
{
  const Array *array = trace_array(frame->story->trace, plot->array);
  double width = MAX(frame->layout->view_width - (2 * MARGIN), AXIS_WIDTH + 1);
  g_autofree char *title =
      g_strdup_printf("%s[] has %s in each thread. Outside it: %s.", array->name,
                      phrase_count(array->length, "cell").text, plot->bad_threads);
  draw_text(frame, title, (Point){MARGIN, top + 18},
            (TextStyle){14, frame->palette->text, ALIGN_LEFT, true, width});
  Box area = {MARGIN + AXIS_WIDTH, top + 36, width - AXIS_WIDTH, PLOT_HEIGHT - 68};
  draw_axes(frame, plot, area, array->length);
  draw_points(frame, plot, area);
}

void draw_figures(const Frame *frame)
{
  const IndexPlot *plot = frame->diagram->plot;
  if (frame->scroll.y >= frame->layout->figures_height)
    return;
  const HostCall *call = geometry_short_call(frame->story->trace);
  if (call && (story_step_count(frame->story) == 0 ||
               may_give_away(frame, story_step_count(frame->story) - 1)))
    draw_bars(frame, call);
  if (plot && may_give_away(frame, plot->step))
    draw_plot(frame, plot, call ? BARS_HEIGHT : 0);
}
