/* Each outcome has a sign as well as a colour, and only a pass is solid. */
#include "widgets/size-map.h"

#include "widgets/style.h"

#include <math.h>

enum {
  SIZE_COUNT = SWEEP_DEFAULT_TO - SWEEP_DEFAULT_FROM + 1,
  COLUMNS = 32,
  ROWS = (SIZE_COUNT + COLUMNS - 1) / COLUMNS,
  ROWS_PER_LABEL = 4,
  LABEL_WIDTH = 36,
  MARGIN = 6,
  /* Below the grid, the samples have a column for each power of two, with a row for each side. */
  SAMPLE_COLUMNS = 10,
  SAMPLE_ROWS = 3,
  SAMPLE_HEIGHT = 10,
  SAMPLE_LABEL_HEIGHT = 20,
  SAMPLES_HEIGHT = SAMPLE_LABEL_HEIGHT + (SAMPLE_ROWS * SAMPLE_HEIGHT),
};

struct _SizeMap {
  GtkWidget parent_instance;
  Model *model;
  GArray *numbers;  /* int64_t: see sweep_map_sizes() */
  SweepSize *sizes; /* for each of them; n is 0 until it is known */
};

G_DEFINE_FINAL_TYPE(SizeMap, size_map, GTK_TYPE_WIDGET)

static GdkRectangle tile_at(SizeMap *self, int index)
{
  int width = gtk_widget_get_width(GTK_WIDGET(self)) - LABEL_WIDTH - MARGIN;
  int height = gtk_widget_get_height(GTK_WIDGET(self)) - 2 * MARGIN - SAMPLES_HEIGHT;
  if (index >= SIZE_COUNT) {
    int place = index - SIZE_COUNT + SAMPLE_ROWS - 1; /* the first column has only its last row */
    return (GdkRectangle){LABEL_WIDTH + (place / SAMPLE_ROWS * width / SAMPLE_COLUMNS),
                          MARGIN + height + SAMPLE_LABEL_HEIGHT +
                              (place % SAMPLE_ROWS * SAMPLE_HEIGHT),
                          width / SAMPLE_COLUMNS, SAMPLE_HEIGHT};
  }
  int column = index % COLUMNS;
  int row = index / COLUMNS;
  int left = column * width / COLUMNS;
  int top = row * height / ROWS;
  return (GdkRectangle){LABEL_WIDTH + left, MARGIN + top, (column + 1) * width / COLUMNS - left,
                        (row + 1) * height / ROWS - top};
}

static int64_t number_at(SizeMap *self, int index)
{
  return g_array_index(self->numbers, int64_t, index);
}

static int index_of(SizeMap *self, int64_t n)
{
  int index = (int)MIN(n - SWEEP_DEFAULT_FROM, SIZE_COUNT);
  while (index < (int)self->numbers->len && number_at(self, index) != n)
    index++;
  return index < (int)self->numbers->len ? index : NONE;
}

static int index_at(SizeMap *self, double x, double y)
{
  for (int index = 0; index < (int)self->numbers->len; index++) {
    GdkRectangle tile = tile_at(self, index);
    if (gdk_rectangle_contains_point(&tile, (int)x, (int)y))
      return index;
  }
  return NONE;
}

static Hue outcome_hue(Outcome outcome)
{
  const Palette *palette = style_palette();
  switch (outcome) {
  case OUTCOME_PASSED:
    return palette->phases[PHASE_DOWN_SWEEP];
  case OUTCOME_UNCHECKED:
    return palette->phases[PHASE_UP_SWEEP];
  case OUTCOME_WRONG:
    return palette->warning;
  case OUTCOME_FAULT:
    return palette->fault;
  default:
    return palette->phases[PHASE_LOAD];
  }
}

static void draw_tile(cairo_t *cr, GdkRectangle tile, Outcome outcome)
{
  Hue hue = outcome_hue(outcome);
  double width = tile.width - 1;
  double height = tile.height - 1;
  style_set_source(cr, outcome == OUTCOME_PASSED ? hue.ink : color_mix(hue.tint, hue.ink, 0.12));
  cairo_rectangle(cr, tile.x, tile.y, width, height);
  cairo_fill(cr);

  double x = tile.x + width / 2;
  double y = tile.y + height / 2;
  double reach = fmax(fmin(width, height) / 2 - 1, 1);
  if (outcome == OUTCOME_FAULT || outcome == OUTCOME_REFUSED) {
    double rise = outcome == OUTCOME_FAULT ? reach : 0;
    cairo_move_to(cr, x - reach, y + rise);
    cairo_line_to(cr, x + reach, y - rise);
  } else if (outcome == OUTCOME_WRONG) {
    cairo_rectangle(cr, x - 0.5, y - 0.5, 1, 1);
  } else if (outcome == OUTCOME_UNCHECKED) {
    cairo_rectangle(cr, tile.x + 0.5, tile.y + 0.5, width - 1, height - 1);
  }
  style_set_source(cr, hue.ink);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
}

static void draw_row_labels(SizeMap *self, cairo_t *cr)
{
  g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
  style_set_source(cr, style_palette()->dim_text);
  for (int index = 0; index < SIZE_COUNT; index += ROWS_PER_LABEL * COLUMNS) {
    g_autofree char *markup = g_strdup_printf("<small>%d</small>", SWEEP_DEFAULT_FROM + index);
    GdkRectangle tile = tile_at(self, index);
    int width = 0;
    int height = 0;
    pango_layout_set_markup(text, markup, -1);
    pango_layout_get_pixel_size(text, &width, &height);
    cairo_move_to(cr, tile.x - width - 4, tile.y + (tile.height - height) / 2.0);
    pango_cairo_show_layout(cr, text);
  }
}

static void draw_sample_labels(SizeMap *self, cairo_t *cr)
{
  g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
  int width = 0;
  int height = 0;
  GdkRectangle first = tile_at(self, SIZE_COUNT);
  pango_layout_set_markup(text, "<small>±1</small>", -1);
  pango_layout_get_pixel_size(text, &width, &height);
  cairo_move_to(cr, first.x - width - 4, first.y - ((SAMPLE_HEIGHT + height) / 2.0));
  pango_cairo_show_layout(cr, text);
  for (int index = SIZE_COUNT; index < (int)self->numbers->len; index += SAMPLE_ROWS) {
    g_autofree char *markup =
        g_strdup_printf("<small>2<sup>%d</sup></small>", g_bit_nth_msf(number_at(self, index), -1));
    GdkRectangle tile = tile_at(self, index);
    pango_layout_set_markup(text, markup, -1);
    pango_layout_get_pixel_size(text, &width, &height);
    cairo_move_to(cr, tile.x + ((tile.width - width) / 2.0),
                  tile.y - ((SAMPLE_ROWS - 1) * SAMPLE_HEIGHT) - height);
    pango_cairo_show_layout(cr, text);
  }
}

static void size_map_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SizeMap *self = UPSWEEP_SIZE_MAP(widget);
  cairo_t *cr = style_snapshot_cairo(widget, snapshot);
  for (int index = 0; index < (int)self->numbers->len; index++)
    if (self->sizes[index].n)
      draw_tile(cr, tile_at(self, index), self->sizes[index].outcome);
  draw_row_labels(self, cr);
  draw_sample_labels(self, cr);

  int current = index_of(self, model_setup(self->model)->data.n);
  if (current != NONE) {
    GdkRectangle tile = tile_at(self, current);
    cairo_rectangle(cr, tile.x - 1, tile.y - 1, tile.width + 1, tile.height + 1);
    style_set_source(cr, style_palette()->text);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
  }
  cairo_destroy(cr);
}

static char *describe(SizeMap *self, int index)
{
  const SweepSize *size = &self->sizes[index];
  GString *text = g_string_new("");
  g_string_printf(text, "n = %" G_GINT64_FORMAT ": %s", number_at(self, index),
                  size->n ? outcome_label(size->outcome) : "not run yet");
  for (int kind = 0; size->n && kind < FINDING_KIND_COUNT; kind++)
    if (size->kinds & 1U << kind)
      g_string_append_printf(text, "\n%s", finding_kind_name(kind));
  if (size->n && size->error)
    g_string_append_printf(text, "\n%s", size->error);
  return g_string_free(text, FALSE);
}

static gboolean size_map_query_tooltip(GtkWidget *widget, int x, int y,
                                       G_GNUC_UNUSED gboolean from_keyboard, GtkTooltip *tooltip)
{
  SizeMap *self = UPSWEEP_SIZE_MAP(widget);
  int index = index_at(self, x, y);
  if (index == NONE)
    return FALSE;
  g_autofree char *text = describe(self, index);
  GdkRectangle tile = tile_at(self, index);
  gtk_tooltip_set_text(tooltip, text);
  gtk_tooltip_set_tip_area(tooltip, &tile);
  return TRUE;
}

static void on_click(SizeMap *self, G_GNUC_UNUSED int presses, double x, double y)
{
  int index = index_at(self, x, y);
  if (index != NONE)
    model_set_n(self->model, number_at(self, index));
}

static void size_map_finalize(GObject *object)
{
  g_free(UPSWEEP_SIZE_MAP(object)->sizes);
  g_array_unref(UPSWEEP_SIZE_MAP(object)->numbers);
  G_OBJECT_CLASS(size_map_parent_class)->finalize(object);
}

static void size_map_class_init(SizeMapClass *class)
{
  G_OBJECT_CLASS(class)->finalize = size_map_finalize;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->snapshot = size_map_snapshot;
  widget_class->query_tooltip = size_map_query_tooltip;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void size_map_init(SizeMap *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  self->numbers = sweep_map_sizes();
  self->sizes = g_new0(SweepSize, self->numbers->len);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_click), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_widget_set_cursor_from_name(widget, "pointer");
  gtk_widget_set_size_request(widget, LABEL_WIDTH + MARGIN + 6 * COLUMNS,
                              2 * MARGIN + 3 * ROWS + SAMPLES_HEIGHT);
  style_observe(G_CALLBACK(gtk_widget_queue_draw), self);
}

void size_map_observe(SizeMap *self, Model *model)
{
  self->model = model;
  model_observe(model, "setup-changed", G_CALLBACK(gtk_widget_queue_draw), self);
}

void size_map_clear(SizeMap *self)
{
  memset(self->sizes, 0, self->numbers->len * sizeof *self->sizes);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void size_map_add(SizeMap *self, const SweepSize *size)
{
  self->sizes[index_of(self, size->n)] = *size;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void draw_sample(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                        gpointer outcome)
{
  draw_tile(cr, (GdkRectangle){0, 0, width, height}, GPOINTER_TO_INT(outcome));
}

GtkWidget *size_map_sample_new(Outcome outcome)
{
  GtkWidget *sample = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 14, "content-height", 12,
                                   "valign", GTK_ALIGN_CENTER, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(sample), draw_sample, GINT_TO_POINTER(outcome),
                                 NULL);
  style_observe(G_CALLBACK(gtk_widget_queue_draw), sample);
  return sample;
}
