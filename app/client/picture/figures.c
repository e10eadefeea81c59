/* Draws the faults that a tree can't show: bytes asked against bytes available, and thread
 * against index for a local array. */
#include "picture/frame.h"

#include <math.h>

#define BAR_HEIGHT 20.0
#define BARS_HEIGHT 132.0
#define PLOT_HEIGHT 220.0
#define STRIP_HEIGHT 26.0
#define AXIS_WIDTH 78.0

enum { MAX_STRIP_CELLS = 16 };

/* More bytes were wanted than there are. */
typedef struct {
  Phrase title;
  Phrase who_asks, who_has; /* each is followed by its size */
  int64_t asked, available;
  int step; /* that shows it, or NONE */
} Shortage;

static bool find_shortage(const Trace *trace, Shortage *shortage)
{
  for (int32_t i = 0; i < (int32_t)trace->findings->len; i++) {
    const Finding *finding = trace_finding(trace, i);
    const HostCall *call = trace_call_of_finding(trace, i);
    if (finding->field == FIELD_SHARED && finding->shared_bytes > 0 && finding->step != NONE) {
      *shortage = (Shortage){phrase_printf("The launch gives %s[] no memory", finding->array),
                             {"The kernel uses"},
                             {"The launch gives it"},
                             .asked = finding->shared_bytes,
                             .step = finding->step};
      return true;
    }
    if ((finding->kind == FINDING_BAD_COPY || finding->kind == FINDING_ALLOCATION_FAILED) && call &&
        call->room && call->bytes_asked > call->bytes_available) {
      *shortage =
          (Shortage){phrase_printf("%s on line %u: %s", call->name, call->line, call->returned),
                     {"It asks for"},
                     phrase_printf("%s has", call->room),
                     call->bytes_asked,
                     MAX(call->bytes_available, 0),
                     NONE};
      return true;
    }
  }
  return false;
}

double figures_height(const Diagram *diagram)
{
  const Story *story = diagram->story;
  bool lacks_tree = diagram->rows->len == 0 || story->followed_bad_pointer;
  return (find_shortage(story->trace, &(Shortage){0}) ? BARS_HEIGHT : 0) +
         (diagram->plot ? PLOT_HEIGHT : 0) + (lacks_tree ? error_path_height(story->trace) : 0);
}

static void draw_bad_box(const Frame *frame, Box box)
{
  draw_hatching(frame, box);
  path_rounded(frame->cr, box_grow(box, -0.75), 0);
  paint_stroke(frame->cr, frame->palette->fault.ink, 1.5);
}

static void draw_bars(const Frame *frame, const Shortage *shortage)
{
  const Palette *palette = frame->palette;
  Color grey = palette->phases[PHASE_LOAD].ink;
  double width = MAX(frame->layout->view_width - (2 * MARGIN), 1);
  double available = round(width * (double)shortage->available / (double)MAX(shortage->asked, 1));
  draw_text(frame, shortage->title.text, (Point){MARGIN, 18},
            (TextStyle){14, palette->text, ALIGN_LEFT, true, width});

  TextStyle style = {13, palette->text, ALIGN_LEFT, false, width};
  g_autofree char *asked = value_format_bytes(shortage->asked, shortage->available);
  draw_text(frame, phrase_printf("%s %s", shortage->who_asks.text, asked).text, (Point){MARGIN, 43},
            style);
  paint_fill(frame->cr, (Box){MARGIN, 54, available, BAR_HEIGHT}, grey);
  draw_bad_box(
      frame, (Box){MARGIN + MIN(available, width - 3), 54, MAX(width - available, 3), BAR_HEIGHT});

  g_autofree char *room = value_format_bytes(shortage->available, shortage->asked);
  draw_text(frame, phrase_printf("%s %s", shortage->who_has.text, room).text, (Point){MARGIN, 89},
            style);
  paint_fill(frame->cr, (Box){MARGIN, 100, MAX(available, 2), BAR_HEIGHT}, grey);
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

static void draw_bad_indices(const Frame *frame, Box box, int64_t low, int64_t high)
{
  draw_bad_box(frame, box);
  draw_zone_text(frame, phrase_range(low, high).text, box_middle(box),
                 (TextStyle){13, frame->palette->fault.ink, ALIGN_MIDDLE, true, box.width - 6});
}

/* The array's own cells by their indices, between the bad indices. It is not to scale. */
static void draw_strip(const Frame *frame, const IndexPlot *plot, Box strip, int64_t length)
{
  Hue hue = frame->palette->phases[PHASE_LOAD];
  double zone = floor(strip.width / 5);
  double left = plot->low < 0 ? zone : 0;
  double right = plot->high >= length ? zone : 0;
  int64_t count = MIN(length, MAX_STRIP_CELLS);
  double pitch = MIN((strip.width - left - right) / (double)MAX(count, 1), 2 * STRIP_HEIGHT);
  if (left > 0)
    draw_bad_indices(frame, (Box){strip.x, strip.y, left - 3, strip.height}, plot->low, -1);
  for (int64_t i = 0; i < count; i++) {
    Box cell = {strip.x + left + ((double)i * pitch), strip.y, MAX(pitch - 3, 1), strip.height};
    bool is_gap = count < length && i == count - 2;
    if (!is_gap)
      draw_cell_box(frame, cell, hue.tint, hue.ink, 1);
    draw_text(frame, is_gap ? "…" : phrase_index(i == count - 1 ? length - 1 : i).text,
              box_middle(cell), (TextStyle){12, frame->palette->text, ALIGN_MIDDLE, false, pitch});
  }
  if (right > 0)
    draw_bad_indices(frame,
                     (Box){strip.x + left + ((double)count * pitch), strip.y, right, strip.height},
                     length, plot->high);
}

static void draw_plot(const Frame *frame, const IndexPlot *plot, double top)
{
  const Array *array = trace_array(frame->story->trace, plot->array);
  double width = MAX(frame->layout->view_width - (2 * MARGIN), AXIS_WIDTH + 1);
  g_autofree char *title =
      g_strdup_printf("%s: %s in each thread. Out of bounds: %s.", plot->names,
                      phrase_count(array->length, "cell").text, plot->bad_threads);
  draw_text(frame, title, (Point){MARGIN, top + 18},
            (TextStyle){14, frame->palette->text, ALIGN_LEFT, true, width});
  draw_strip(frame, plot, (Box){MARGIN, top + 34, width, STRIP_HEIGHT}, array->length);
  Box area = {MARGIN + AXIS_WIDTH, top + 72, width - AXIS_WIDTH, PLOT_HEIGHT - 98};
  draw_axes(frame, plot, area, array->length);
  draw_points(frame, plot, area);
}

void draw_figures(const Frame *frame)
{
  const IndexPlot *plot = frame->diagram->plot;
  int last = story_step_count(frame->story) - 1;
  if (frame->scroll.y >= frame->layout->figures_height)
    return;
  Shortage shortage;
  bool has_bars = find_shortage(frame->story->trace, &shortage);
  if (has_bars && (last < 0 || may_give_away(frame, shortage.step == NONE ? last : shortage.step)))
    draw_bars(frame, &shortage);
  if (plot && may_give_away(frame, plot->step))
    draw_plot(frame, plot, has_bars ? BARS_HEIGHT : 0);
}
