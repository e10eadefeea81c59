/* Draws a study: a table of counts, two plots, and the trees. */
#include "picture/cost-chart.h"

#include "picture/frame.h"
#include "picture/thumbnail.h"

#include <math.h>

#define LINE_HEIGHT 24.0
#define NAME_WIDTH 120.0
#define TABLE_HEIGHT (7.5 * LINE_HEIGHT)
#define PLOTS_HEIGHT 230.0
#define TREES_Y (TABLE_HEIGHT + PLOTS_HEIGHT + LINE_HEIGHT)
#define TREE_HEIGHT 430.0
#define LEAST_TREE_WIDTH 480.0 /* a narrower one is drawn smaller */

enum { MAX_TREE_ROWS = 48 };

typedef enum { ADDITIONS, DEPTH, BARRIERS, IDLE, LAUNCHES, MEASURE_COUNT } Measure;

static int64_t measure_of(const Cost *cost, Measure measure)
{
  const int64_t values[] = {cost->additions, cost->depth, cost->barriers, cost_idle_percent(cost),
                            cost->launches};
  return values[measure];
}

static Color scan_color(const Frame *frame, int scan)
{
  return frame->palette->phases[scan ? PHASE_CLEAR : PHASE_UP_SWEEP].ink;
}

/* The first scan is a disc and the second an open square, so that colour is not the only sign. */
static void draw_marker(const Frame *frame, int scan, Point at)
{
  path_rounded(frame->cr, box_grow((Box){at.x, at.y, 0, 0}, scan ? 4.2 : 3.4), scan ? 0 : 4);
  paint_color(frame->cr, scan_color(frame, scan));
  if (scan)
    paint_stroke(frame->cr, scan_color(frame, scan), 1.5);
  else
    cairo_fill(frame->cr);
}

static void draw_scan_title(const Frame *frame, const Study *study, int scan, Box box)
{
  draw_marker(frame, scan, (Point){box.x + 5, box.y});
  draw_text(frame, study->scans[scan].title, (Point){box.x + 16, box.y},
            (TextStyle){14, scan_color(frame, scan), ALIGN_LEFT, true, box.width - 24});
}

static void draw_counts(const Frame *frame, const Study *study, int scan, Box box)
{
  Cost cost = cost_of(story_trace(study->scans[scan].story));
  Cost other = cost_of(story_trace(study->scans[study->count - 1 - scan].story));
  draw_scan_title(frame, study, scan, box);
  for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
    int64_t value = measure_of(&cost, measure);
    int64_t most = measure == IDLE ? 100 : MAX(MAX(value, measure_of(&other, measure)), 1);
    Point at = {box.x + 72, box.y + ((measure + 1) * LINE_HEIGHT)};
    draw_text(frame,
              phrase_printf("%s%s", phrase_index(value).text, measure == IDLE ? "%" : "").text, at,
              (TextStyle){15, frame->palette->text, ALIGN_RIGHT, true, 72});
    double length = MAX(box.width - 104, 0) * (double)value / (double)most;
    if (study->count > 1)
      paint_fill(frame->cr, (Box){at.x + 10, at.y - 5, length, 10}, scan_color(frame, scan));
  }
  if (!cost.is_sound)
    draw_text(frame, "This run has a fault.", (Point){box.x, box.y + (6 * LINE_HEIGHT) - 3},
              (TextStyle){12.5, frame->palette->fault.ink, ALIGN_LEFT, true, box.width});
}

static void draw_table(const Frame *frame, const Study *study, double width)
{
  static const char *const names[][2] = {
      {"Additions", "by all threads together: the work"},
      {"Depth", "additions that a block makes one after another"},
      {"Barriers", "that a block waits at"},
      {"Idle threads", "over the passes that touch memory"},
      {"Launches", ""}};
  const Palette *palette = frame->palette;
  Box box = {MARGIN + NAME_WIDTH, 20, (width - NAME_WIDTH - (2 * MARGIN)) / study->count, 0};
  int64_t n = story_trace(study->scans[0].story)->run.n;
  draw_text(frame, phrase_printf("n = %s", phrase_index(n).text).text, (Point){MARGIN, box.y},
            (TextStyle){14, palette->text, ALIGN_LEFT, true, NAME_WIDTH - 8});
  for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
    double y = box.y + ((measure + 1) * LINE_HEIGHT);
    draw_text(frame, names[measure][0], (Point){MARGIN, y},
              (TextStyle){.size = 14, .color = palette->text});
    if (study->count == 1)
      draw_text(frame, names[measure][1], (Point){box.x + 86, y},
                (TextStyle){13, palette->dim_text, ALIGN_LEFT, false, MAX(box.width - 86, 1)});
  }
  for (int scan = 0; scan < study->count; scan++, box.x += box.width)
    draw_counts(frame, study, scan, box);
}

/* The n axis is logarithmic, and the other is linear. */
typedef struct {
  Box area;
  Measure measure;
  int64_t most_n, interval, top;
} Plot;

static Point plot_point(const Plot *plot, int64_t n, int64_t value)
{
  double along = (log2((double)n) - 1) / (log2((double)plot->most_n) - 1);
  return (Point){plot->area.x + (along * plot->area.width),
                 plot->area.y + (plot->area.height * (1 - ((double)value / (double)plot->top)))};
}

static const Cost *growth_at(const Study *study, int scan, guint index)
{
  return &g_array_index(study->scans[scan].growth, Cost, index);
}

static Plot scale_plot(const Study *study, Measure measure, Box area)
{
  Plot plot = {area, measure, .most_n = 4, .interval = 1};
  int64_t most = 1;
  for (int scan = 0; scan < study->count; scan++) {
    for (guint i = 0; i < study->scans[scan].growth->len; i++) {
      most = MAX(most, measure_of(growth_at(study, scan, i), measure));
      plot.most_n = MAX(plot.most_n, growth_at(study, scan, i)->n);
    }
  }
  for (int i = 0; plot.interval * 5 < most; i++) /* 1, 2, 5, 10... */
    plot.interval = i % 3 == 1 ? plot.interval / 2 * 5 : plot.interval * 2;
  plot.top = (most + plot.interval - 1) / plot.interval * plot.interval;
  return plot;
}

static void draw_axes(const Frame *frame, const Plot *plot)
{
  TextStyle style = {11.5, frame->palette->dim_text, ALIGN_RIGHT, false, 44};
  for (int64_t value = 0; value <= plot->top; value += plot->interval) {
    Point at = plot_point(plot, 2, value);
    paint_fill(frame->cr, (Box){at.x, round(at.y), plot->area.width, 1}, frame->palette->outline);
    draw_text(frame, phrase_index(value).text, (Point){at.x - 8, at.y}, style);
  }
  style.align = ALIGN_MIDDLE;
  double foot = plot->area.y + plot->area.height;
  for (int64_t n = 2; n <= plot->most_n; n *= plot->area.width < 330 ? 4 : 2)
    draw_text(frame, phrase_index(n).text, (Point){plot_point(plot, n, 0).x, foot + 13}, style);
  draw_text(frame, "n", (Point){box_middle(plot->area).x, foot + 27}, style);
}

/* Returns the height of the label at its end, which keeps clear of the one at `taken`. */
static double draw_series(const Frame *frame, const Study *study, int scan, const Plot *plot,
                          double taken)
{
  Point last = {0, taken};
  int64_t value = 0;
  for (guint i = 0; i < study->scans[scan].growth->len; i++) {
    const Cost *cost = growth_at(study, scan, i);
    value = measure_of(cost, plot->measure);
    Point at = plot_point(plot, cost->n, value);
    if (i > 0 && growth_at(study, scan, i - 1)->n * 2 == cost->n) {
      path_line(frame->cr, last, at);
      paint_stroke(frame->cr, scan_color(frame, scan), 1.6);
    }
    draw_marker(frame, scan, at);
    last = at;
  }
  if (study->scans[scan].growth->len == 0)
    return taken;
  if (fabs(last.y - taken) < 13)
    last.y = taken + (last.y < taken ? -13 : 13);
  draw_text(frame, phrase_index(value).text, (Point){last.x + 9, last.y},
            (TextStyle){12, scan_color(frame, scan), ALIGN_LEFT, true, 44});
  return last.y;
}

static void draw_plot(const Frame *frame, const Study *study, Measure measure, Box box)
{
  draw_text(frame, measure == DEPTH ? "Depth against n" : "Work against n", (Point){box.x, box.y},
            (TextStyle){14, frame->palette->text, ALIGN_LEFT, true, 0});
  Box area = {box.x + 50, box.y + 22, MAX(box.width - 108, 1), box.height - 66};
  if (study->scans[0].growth->len + study->scans[study->count - 1].growth->len == 0) {
    bool is_fixed = story_trace(study->scans[0].story)->run.n_is_fixed;
    draw_text(frame, is_fixed ? "The program fixes its size." : "No power of two runs cleanly.",
              (Point){box.x, area.y + 4},
              (TextStyle){13, frame->palette->dim_text, ALIGN_LEFT, false, box.width});
    return;
  }
  Plot plot = scale_plot(study, measure, area);
  draw_axes(frame, &plot);
  double taken = -INFINITY;
  for (int scan = 0; scan < study->count; scan++)
    taken = draw_series(frame, study, scan, &plot, taken);
}

static double tree_scale(const Study *study, double width)
{
  return CLAMP(width / study->count / LEAST_TREE_WIDTH, 0.1, 1);
}

/* A tree that is too long to read is left to a thumbnail: then it is NULL. */
static Layout *lay_out_tree(const Study *study, int scan, double width)
{
  Story *story = study->scans[scan].story;
  if (diagram_of(story)->rows->len > MAX_TREE_ROWS)
    return NULL;
  LayoutOptions options = {.width = width / study->count / tree_scale(study, width),
                           .height = MAX(TREE_HEIGHT, 44.0 * diagram_of(story)->rows->len),
                           .zoom = ZOOM_FIT};
  return layout_new(story, options);
}

double cost_chart_height(const Study *study, double width)
{
  double height = 0;
  for (int scan = 0; study->count > 1 && scan < study->count; scan++) {
    g_autoptr(Layout) layout = lay_out_tree(study, scan, width);
    height = MAX(height, layout ? layout_content(layout).height : TREE_HEIGHT);
  }
  return study->count > 1 ? ceil(TREES_Y + (height * tree_scale(study, width)))
                          : TABLE_HEIGHT + PLOTS_HEIGHT;
}

static void draw_tree(const Frame *frame, const Study *study, int scan, double width)
{
  Box box = {scan * width / study->count, TREES_Y, width / study->count, TREE_HEIGHT};
  draw_scan_title(frame, study, scan, (Box){box.x + MARGIN, box.y - 12, box.width - MARGIN, 0});
  g_autoptr(Layout) layout = lay_out_tree(study, scan, width);
  double scale = tree_scale(study, width);
  cairo_save(frame->cr);
  cairo_translate(frame->cr, box.x, box.y);
  cairo_scale(frame->cr, scale, scale);
  if (layout)
    picture_draw(frame->painter, frame->cr, layout,
                 &(Scene){.palette = frame->palette, .step = NONE, .progress = 1, .thread = NONE});
  else
    thumbnail_draw(frame->cr, study->scans[scan].story, frame->palette,
                   box_grow((Box){0, 0, box.width / scale, box.height}, -MARGIN));
  cairo_restore(frame->cr);
}

void cost_chart_draw(Painter *painter, cairo_t *cr, const Study *study, const Palette *palette,
                     double width)
{
  Frame frame = {.cr = cr, .painter = painter, .palette = palette};
  paint_fill(cr, (Box){0, 0, width, cost_chart_height(study, width)}, palette->ground);
  draw_table(&frame, study, width);
  for (Measure measure = ADDITIONS; measure <= DEPTH; measure++)
    draw_plot(&frame, study, measure,
              (Box){MARGIN + (measure * width / 2), TABLE_HEIGHT + 4, (width / 2) - MARGIN,
                    PLOTS_HEIGHT});
  for (int scan = 0; study->count > 1 && scan < study->count; scan++)
    draw_tree(&frame, study, scan, width);
}
