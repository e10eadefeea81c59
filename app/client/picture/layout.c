/* Chooses the scale and the width of the columns. Text is measured by counting
 * characters, so no font is needed; the painter shrinks what turns out wider. */
#include "picture/geometry.h"
#include "story/phrase.h"

#include <math.h>

#define QUIET_GUTTER 160.0 /* for a name and its stride on one line */
#define MOST_GUTTER 230.0
#define MOST_DIGIT_SIZE 26.0 /* that fits the tightest cell */
#define LEAST_FONT 9.0
#define SMALL_FONT 12.0       /* what a long label, or one of many, may shrink to unasked */
#define SQUEEZED_FONT 10.5    /* and further, if that saves scrolling */
#define LEAST_FITTED_FONT 8.0 /* in pixels, if that shows the whole picture */
#define LEAST_SCALE 0.7
#define LEAST_CLASS_SCALE 0.78
#define SCALE_STEP 0.02
#define CELL_PADDING 5.0
#define LEAST_CELL_GAP 3.0
#define MOST_CELL_GAP 22.0
#define RUN_DIGIT_SHARE 0.77 /* of a class's digits, since a whole run has more rows */
#define LANE_WIDTH 14.0
#define SKIP_WIDTH 62.0
#define MOST_ZOOM 3.0
#define MOST_AUTO_SCALE 2.0
#define ROOMY_WIDTH 800.0
#define EXPORT_LEAST_WIDTH 660.0
#define EXPORT_MOST_WIDTH 1500.0

enum { FEW_COLUMNS = 8, READABLE_COLUMNS = 16, SCROLLED_COLUMNS = 32, SHORT_LABEL = 3 };
enum { EXPORT_READABLE_COLUMNS = 68 }; /* 64 cells and their padding */

static double text_width(const char *text, double size)
{
  return (double)g_utf8_strlen(text, -1) * size * 0.52;
}

/* Columns. */

static int label_length(const Layout *layout)
{
  if (layout->labels == LABELS_BANKS)
    return 2;
  return MAX(2, layout->diagram->widest_label[layout->labels == LABELS_SUMS]);
}

/* The width of the widest label in a font of size 1. A sum's two dots are narrow. */
static double label_advance(const Layout *layout)
{
  int length = label_length(layout);
  return DIGIT_ADVANCE * (length - (layout->labels == LABELS_SUMS && length > 4 ? 0.7 : 0));
}

static double least_pitch(const Layout *layout, double font_size)
{
  return (label_advance(layout) * font_size) + CELL_PADDING + LEAST_CELL_GAP;
}

static double natural_pitch(const Layout *layout)
{
  return MAX(56 + MOST_CELL_GAP, least_pitch(layout, layout->digit_size) + 16);
}

static bool is_full_size(const Layout *layout)
{
  return label_length(layout) <= SHORT_LABEL && layout->columns <= READABLE_COLUMNS;
}

static double readable_pitch(const Layout *layout)
{
  return least_pitch(layout, is_full_size(layout) ? layout->digit_size : SMALL_FONT);
}

/* Columns that only a fault needs are left out until its step is shown. */
static void count_columns(Layout *layout, int32_t most)
{
  int64_t wanted = 1;
  layout->tail_width = 0;
  for (int32_t row = 0; row < (int32_t)layout->diagram->rows->len; row++) {
    const Track *track = track_in_row(layout, row);
    const Zone *zone = diagram_row(layout->diagram, row)->panel.first == (uint32_t)row
                           ? geometry_zone(layout, row, SIDE_RIGHT)
                           : NULL;
    wanted = MAX(wanted, track->count);
    if (zone && !zone->folded)
      wanted = MAX(wanted, zone->high - track->first + 1);
    if (track->count > most)
      layout->tail_width = TAIL_WIDTH;
  }
  layout->columns = (int32_t)MIN(wanted, most);
}

static void measure_zones(Layout *layout)
{
  layout->zone_widths[SIDE_LEFT] = layout->zone_widths[SIDE_RIGHT] = 0;
  for (int32_t row = 0; row < (int32_t)layout->diagram->rows->len; row++) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
      const Zone *zone =
          diagram_row(layout->diagram, row)->has_ruler ? geometry_zone(layout, row, side) : NULL;
      if (!zone || !geometry_zone_is_folded(layout, row, side))
        continue;
      double width = text_width(phrase_range(zone->low, zone->high).text, 14) + 24;
      layout->zone_widths[side] = MAX(layout->zone_widths[side], CLAMP(width, ZONE_WIDTH, 180));
    }
  }
}

static double wanted_gutter(const Layout *layout, bool one_line)
{
  const Story *story = layout->story;
  double width = 0;
  for (guint i = 0; i < diagram_of(story)->rows->len; i++) {
    const Row *row = diagram_row(diagram_of(story), i);
    const StepName *name = story_step_name(story, row->step);
    const Track *track = diagram_track(diagram_of(story), row->track);
    double title = text_width(name->title, 14) + (row->tag ? text_width(row->tag, SMALL_SIZE) : 0);
    title += 24; /* for the step's number */
    double subtitle = text_width(name->subtitle, SMALL_SIZE);
    width = MAX(width, one_line ? (0.9 * title) + subtitle : MAX(title + 6, subtitle));
    if (row->has_ruler && track->kind == TRACK_ARRAY) {
      const Array *array = trace_array(story->trace, track->array);
      width = MAX(width, text_width(array->name, 14) + 12 +
                             text_width(phrase_array_kind(array).text, 10.5));
    }
  }
  return CLAMP(width + MARGIN + 4, LEAST_GUTTER, MOST_GUTTER);
}

static void choose_dots(Layout *layout, bool is_roomy, bool is_strip)
{
  int most = is_roomy ? 16 : 8;
  int count = layout->story->thread_count;
  count = count > most ? layout->story->busy_threads : count;
  layout->dots = layout->dots_per_line = 0;
  layout->threads_width = is_roomy || is_strip ? 110 : 84;
  if (layout->slots)
    layout->threads_width = MARGIN / 2;
  if (is_strip || layout->slots || layout->labels == LABELS_BANKS || count == 0 || count > most)
    return;
  layout->dots = count;
  double spare =
      layout->view_width - layout->gutter - (layout->columns * 0.75 * natural_pitch(layout));
  bool is_one_line = count <= 4 || (is_roomy && count <= 8 && spare >= (count + 1) * 23);
  layout->dots_per_line = is_one_line ? count : (count + 1) / 2;
  layout->dot_pitch = is_roomy ? 23 : 20;
  if (!is_one_line)
    layout->dot_pitch = 15.5;
  double padding = is_roomy ? 20 : 8;
  if (count < layout->story->thread_count)
    padding = 32; /* for the symbol of a fault among the others */
  layout->threads_width =
      MAX(is_roomy ? 104 : 68, (layout->dots_per_line * layout->dot_pitch) + padding);
}

static double margins_width(const Layout *layout)
{
  return layout->gutter + layout->zone_widths[SIDE_LEFT] + layout->zone_widths[SIDE_RIGHT] +
         layout->tail_width + layout->threads_width +
         (layout->slots ? layout->slot_gaps[layout->slots] : 0);
}

/* Sets the margins, and returns the pitch at which the columns fill what they leave. */
static double choose_margins(Layout *layout, bool is_roomy, bool is_strip)
{
  layout->gutter = is_roomy || is_strip ? wanted_gutter(layout, is_strip) : LEAST_GUTTER;
  if (layout->tail_width > 0)
    layout->gutter = MAX(layout->gutter, QUIET_GUTTER);
  choose_dots(layout, is_roomy, is_strip);
  return MAX(layout->view_width - margins_width(layout), 40) / layout->columns;
}

static double fit_columns(Layout *layout)
{
  double pitch = choose_margins(layout, true, false);
  if (pitch < readable_pitch(layout) + 6)
    pitch = choose_margins(layout, false, false);
  if (pitch < least_pitch(layout, LEAST_FONT))
    pitch = MIN(pitch, choose_margins(layout, false, true));
  return MIN(pitch, natural_pitch(layout));
}

static void size_cells(Layout *layout, double pitch)
{
  double spare = pitch - least_pitch(layout, layout->digit_size);
  double gap = CLAMP(LEAST_CELL_GAP + (0.4 * spare), LEAST_CELL_GAP, MOST_CELL_GAP);
  layout->pitch = pitch;
  layout->cell_width = pitch - gap;
  layout->font_size =
      MIN(layout->digit_size, (layout->cell_width - CELL_PADDING) / label_advance(layout));
  if (pitch < least_pitch(layout, LEAST_FONT)) {
    layout->font_size = 0;
    layout->cell_width = pitch >= 4 ? pitch - 1 : pitch;
  }
}

static void place_columns(Layout *layout, double zoom)
{
  double fitted = fit_columns(layout);
  double pitch = fitted;
  if (zoom == ZOOM_AUTO && layout->columns <= SCROLLED_COLUMNS && !layout->slots)
    pitch = fitted < least_pitch(layout, SQUEEZED_FONT) || is_full_size(layout)
                ? MAX(fitted, readable_pitch(layout))
                : fitted;
  else if (zoom > 0)
    pitch = MAX(fitted, MIN(zoom, 1) * natural_pitch(layout));
  size_cells(layout, pitch);
  if (pitch > fitted)
    choose_margins(layout, zoom > 0 && layout->view_width >= ROOMY_WIDTH, layout->font_size == 0);
  layout->columns_x = layout->gutter + layout->zone_widths[SIDE_LEFT];
  double width = margins_width(layout) + (layout->columns * pitch);
  layout->width = width < layout->view_width + 0.01 ? layout->view_width : width;
  layout->threads_x = MIN(width, layout->view_width) - layout->threads_width;
}

/* Blocks have a lane between them, and more room where some are left out. */
static void space_slots(Layout *layout)
{
  const Story *story = layout->story;
  layout->slots = layout->diagram->column_count / story->slot_columns;
  layout->sections = g_new0(SectionBox, story->sections->len);
  layout->slot_gaps = g_new(double, layout->slots + 1);
  layout->slot_gaps[0] = 3;
  for (int32_t slot = 1; slot <= layout->slots; slot++) {
    bool skips = false;
    for (guint i = 0; slot < layout->slots && i < story->sections->len; i++) {
      const Section *section = story_section(story, i);
      int32_t column = slot * story->slot_columns;
      guint block = column / section->part_columns;
      skips |= column % section->part_columns == 0 && block < section->parts.count &&
               geometry_skipped_blocks(story, (int32_t)(section->parts.first + block));
    }
    layout->slot_gaps[slot] = layout->slot_gaps[slot - 1] + (skips ? SKIP_WIDTH : LANE_WIDTH);
  }
}

/* The whole. */

static void arrange(Layout *layout, LayoutOptions options, double scale)
{
  layout->scale = scale;
  layout->view_width = options.width / scale;
  layout->view_height = options.height / scale;
  place_columns(layout, options.zoom);
  heights_fit_rows(layout, options.zoom == ZOOM_FIT);
}

/* Above 1 if the picture at its natural size leaves room both ways, as on a projector. A little
 * below 1 if that saves a small picture from scrolling. */
static double choose_scale(Layout *layout, LayoutOptions options)
{
  if (options.zoom > 0)
    return CLAMP(options.zoom, 1, MOST_ZOOM);
  arrange(layout, options, 1);
  double natural_width = margins_width(layout) + (layout->columns * natural_pitch(layout));
  double room = MIN(options.width / natural_width, options.height / heights_place_rows(layout, 1));
  if (room > 1)
    return MIN(room, MOST_AUTO_SCALE);
  double squeeze = options.height / (heights_place_rows(layout, 0) + 0.5);
  if (squeeze >= 1)
    return 1;
  if (options.zoom == ZOOM_FIT)
    return MAX(squeeze, LEAST_SCALE);
  bool can_shrink = layout->columns <= FEW_COLUMNS || layout->font_size == 0;
  return can_shrink && squeeze >= (layout->font_size > 0 ? 0.8 : 0.88) ? squeeze : 1;
}

/* Everything grows as far as the rows and columns still fit, and the digits make up the rest within
 * their cells. Returns the scale. */
static double enlarge_digits(Layout *layout, LayoutOptions options, double digit_height)
{
  double font_size = digit_height * DIGIT_SIZE / DIGIT_HEIGHT;
  double fitting = options.height / (heights_place_rows(layout, 0) + 0.5);
  double columns = layout->columns;
  double beside_labels = margins_width(layout) + (columns * (CELL_PADDING + MOST_CELL_GAP / 2));
  fitting =
      MIN(fitting, (options.width - (columns * label_advance(layout) * font_size)) / beside_labels);
  double scale = CLAMP(fitting, font_size / MOST_DIGIT_SIZE, font_size / DIGIT_SIZE);
  scale = MAX(scale, 1);
  layout->digit_size = ceil(2 * font_size / scale) / 2;
  return scale;
}

/* Whether all of the picture shows at that scale, with a font of so many pixels. */
static bool fits_at(Layout *layout, LayoutOptions options, double scale, double least_font)
{
  layout->scale = scale;
  layout->view_width = options.width / scale;
  place_columns(layout, ZOOM_FIT);
  return layout->font_size * scale >= least_font &&
         heights_place_rows(layout, 0) * scale <= options.height;
}

/* A class has asked for large digits, so a picture of few columns gives up little of that. */
static double least_scale(const Layout *layout)
{
  if (layout->digit_size == DIGIT_SIZE)
    return LEAST_SCALE;
  double asked = MAX(1, layout->digit_size * layout->scale / MOST_DIGIT_SIZE);
  if (layout->columns <= FEW_COLUMNS)
    return layout->scale;
  return asked * (layout->columns <= READABLE_COLUMNS ? LEAST_CLASS_SCALE : LEAST_SCALE);
}

/* Shrinks the picture until it is whole, with its numbers. The margins and gaps give way first, and
 * the digits keep their size while their cells have room. If no scale will do, a few columns
 * scroll, and many become a strip. */
static void shrink_to_fit(Layout *layout, LayoutOptions options)
{
  double scale = layout->scale;
  double digit_size = layout->digit_size;
  bool needs_strip = layout->width > layout->view_width && layout->columns > READABLE_COLUMNS;
  double least = least_scale(layout);
  LayoutOptions fitted = options;
  fitted.zoom = ZOOM_FIT;
  for (int i = (int)ceil((scale - least) / SCALE_STEP); i >= 0; i--) {
    double smaller = MIN(least + (i * SCALE_STEP), scale);
    layout->digit_size = MIN(digit_size * scale / smaller, MOST_DIGIT_SIZE);
    if (fits_at(layout, options, smaller, i > 0 ? SMALL_FONT : LEAST_FITTED_FONT)) {
      arrange(layout, fitted, smaller);
      return;
    }
  }
  layout->digit_size = needs_strip ? DIGIT_SIZE : digit_size;
  if (needs_strip)
    arrange(layout, fitted, choose_scale(layout, fitted));
  else
    arrange(layout, options, scale);
}

static bool gains_by_shrinking(const Layout *layout, LayoutOptions options)
{
  if (layout->slots || options.zoom > 0)
    return false;
  if (layout->font_size == 0)
    return layout->columns <= SCROLLED_COLUMNS;
  return layout->width > layout->view_width || layout->height > layout->view_height;
}

static LayoutOptions fill_in_size(Layout *layout, LayoutOptions options)
{
  if (options.width <= 0) {
    layout->view_width = EXPORT_MOST_WIDTH;
    choose_margins(layout, true, false);
    int32_t count = layout->columns;
    double most = margins_width(layout) + (count * natural_pitch(layout));
    double least = margins_width(layout) + (count * (readable_pitch(layout) + 6.5));
    options.width = CLAMP(most, EXPORT_LEAST_WIDTH, EXPORT_MOST_WIDTH);
    if (count <= EXPORT_READABLE_COLUMNS)
      options.width = MAX(options.width, least);
    options.width = ceil(options.width);
  }
  if (options.height <= 0) {
    layout->view_width = options.width;
    place_columns(layout, options.zoom);
    options.height = heights_place_rows(layout, 1);
  }
  return options;
}

Layout *layout_new(Story *story, LayoutOptions options)
{
  return layout_new_hiding(story, options, 0, 0);
}

Layout *layout_new_hiding(Story *story, LayoutOptions options, double digit_height,
                          int hidden_steps)
{
  Layout *layout = g_new0(Layout, 1);
  *layout = (Layout){.story = story_ref(story),
                     .diagram = diagram_of(story),
                     .labels = options.labels,
                     .revealed_steps = story_step_count(story) - hidden_steps,
                     .digit_size = DIGIT_SIZE,
                     .scale = 1,
                     .zoom = 1,
                     .least_zoom = 1};
  layout->figures_height = figures_height(diagram_of(story));
  if (diagram_of(story)->rows->len == 0) {
    layout->width = layout->view_width = options.width > 0 ? options.width : EXPORT_LEAST_WIDTH;
    double least = layout->figures_height + (error_path_height(story->trace) > 0 ? 0 : 80);
    layout->view_height = options.height > 0 ? options.height : least;
    layout->height = MAX(layout->view_height, least);
    return layout;
  }
  layout->rows = g_new0(RowBox, diagram_of(story)->rows->len);
  layout->view_width = options.width;
  if (story_has_sections(story)) {
    space_slots(layout);
    digit_height *= RUN_DIGIT_SHARE;
    layout->labels = options.labels == LABELS_BANKS ? LABELS_VALUES : options.labels;
  }
  count_columns(layout, diagram_of(story)->column_count);
  measure_zones(layout);
  double fitted_zoom = options.width > 0 ? fit_columns(layout) / natural_pitch(layout) : 1;
  if (options.zoom == ZOOM_AUTO && options.labels != LABELS_BANKS) {
    count_columns(layout, diagram_head_columns(diagram_of(story)));
    measure_zones(layout);
  }
  heights_find_slim_rows(layout);
  options = fill_in_size(layout, options);
  if (layout->slots) {
    arrange(layout, options, 1);
    folds_choose(layout, options,
                 options.height /
                     MAX(1, digit_height * DIGIT_SIZE / DIGIT_HEIGHT / MOST_DIGIT_SIZE));
  }
  double scale = choose_scale(layout, options);
  if (options.zoom == ZOOM_AUTO && digit_height > DIGIT_HEIGHT * scale)
    scale = enlarge_digits(layout, options, digit_height);
  arrange(layout, options, scale);
  if (gains_by_shrinking(layout, options))
    shrink_to_fit(layout, options);
  layout->zoom = layout->scale * layout->pitch / natural_pitch(layout);
  layout->least_zoom = MIN(fitted_zoom, layout->zoom);
  return layout;
}

void layout_free(Layout *layout)
{
  if (!layout)
    return;
  story_unref(layout->story);
  g_free(layout->rows);
  g_free(layout->sections);
  g_free(layout->slot_gaps);
  g_free(layout);
}

Box layout_content(const Layout *layout)
{
  /* Rounded, so that a picture that just fits gets no scroll bar. */
  return (Box){0, 0, round(layout->width * layout->scale * 64) / 64,
               round(layout->height * layout->scale * 64) / 64};
}

double layout_zoom(const Layout *layout)
{
  return layout->zoom;
}

void layout_zoom_range(const Layout *layout, double *least, double *most)
{
  *least = layout->least_zoom;
  *most = layout->rows ? MOST_ZOOM : 1;
}
