/* Holds an overview for the widget's width; picture/overview.h lays it out and draws it. */
#include "widgets/block-map.h"

#include "picture/overview.h"
#include "widgets/style.h"

#include <math.h>

enum { LEAST_WIDTH = 360 };

struct _BlockMap {
  GtkWidget parent_instance;
  Model *model;
  Painter *painter;
  Overview *overview; /* NULL until it is needed */
  int overview_width;
  BlockAt hover;
};

G_DEFINE_FINAL_TYPE(BlockMap, block_map, GTK_TYPE_WIDGET)

static const BlockAt no_block = {NONE, 0};

static BlockAt on_view(BlockMap *self)
{
  const Trace *trace = model_trace(self->model);
  return (BlockAt){trace->view.launch, trace->view.block};
}

/* NULL without a run. */
static const Overview *overview_for(BlockMap *self, int width)
{
  width = MAX(width, LEAST_WIDTH);
  if (width != self->overview_width)
    g_clear_pointer(&self->overview, overview_free);
  self->overview_width = width;
  if (!self->overview && model_trace(self->model))
    self->overview = overview_new((Trace *)model_trace(self->model), width, no_block);
  return self->overview;
}

static const Overview *current_overview(BlockMap *self)
{
  return overview_for(self, gtk_widget_get_width(GTK_WIDGET(self)));
}

static BlockAt block_at(BlockMap *self, double x, double y)
{
  const Overview *overview = current_overview(self);
  return overview ? overview_hit(overview, (Point){x, y}) : no_block;
}

static void block_map_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                              int *minimum, int *natural, int *minimum_baseline,
                              int *natural_baseline)
{
  *minimum_baseline = *natural_baseline = -1;
  *minimum = *natural = LEAST_WIDTH;
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;
  const Overview *overview = overview_for(UPSWEEP_BLOCK_MAP(widget), for_size);
  *minimum = *natural = overview ? (int)ceil(overview_height(overview)) : 0;
}

static void block_map_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  BlockMap *self = UPSWEEP_BLOCK_MAP(widget);
  if (!current_overview(self))
    return;
  cairo_t *cr = style_snapshot_cairo(widget, snapshot);
  overview_draw(self->painter, cr, self->overview, style_palette(), LABELS_VALUES, self->hover);
  cairo_destroy(cr);
}

static gboolean block_map_query_tooltip(GtkWidget *widget, int x, int y,
                                        G_GNUC_UNUSED gboolean from_keyboard, GtkTooltip *tooltip)
{
  BlockMap *self = UPSWEEP_BLOCK_MAP(widget);
  BlockAt at = block_at(self, x, y);
  g_autofree char *text = at.launch == NONE ? NULL : overview_describe(self->overview, at);
  gtk_tooltip_set_text(tooltip, text);
  return text != NULL;
}

static void set_hover(BlockMap *self, BlockAt at)
{
  if (at.launch == self->hover.launch && at.block == self->hover.block)
    return;
  self->hover = at;
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), at.launch == NONE ? NULL : "pointer");
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(BlockMap *self, double x, double y)
{
  set_hover(self, block_at(self, x, y));
}

static void on_leave(BlockMap *self)
{
  set_hover(self, no_block);
}

static void on_click(BlockMap *self, G_GNUC_UNUSED int presses, double x, double y)
{
  BlockAt at = block_at(self, x, y);
  if (at.launch != NONE)
    model_show_block(self->model, at.launch, at.block);
}

static void refresh(BlockMap *self)
{
  g_clear_pointer(&self->overview, overview_free);
  self->hover = no_block;
  gtk_widget_queue_resize(GTK_WIDGET(self));
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || !current_overview(self))
    return;
  g_autofree char *text = overview_describe(self->overview, on_view(self));
  style_set_accessible_description(self, text ? text : "");

  Box box = overview_block_box(self->overview, on_view(self));
  GtkScrollable *viewport = GTK_SCROLLABLE(gtk_widget_get_parent(GTK_WIDGET(self)));
  gtk_adjustment_clamp_page(gtk_scrollable_get_vadjustment(viewport), box.y - box.height,
                            box.y + 2 * box.height);
}

static void block_map_finalize(GObject *object)
{
  BlockMap *self = UPSWEEP_BLOCK_MAP(object);
  g_clear_pointer(&self->overview, overview_free);
  painter_free(self->painter);
  G_OBJECT_CLASS(block_map_parent_class)->finalize(object);
}

static void block_map_class_init(BlockMapClass *class)
{
  G_OBJECT_CLASS(class)->finalize = block_map_finalize;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->get_request_mode = style_height_for_width;
  widget_class->measure = block_map_measure;
  widget_class->snapshot = block_map_snapshot;
  widget_class->query_tooltip = block_map_query_tooltip;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void block_map_init(BlockMap *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  self->painter = painter_new();
  self->hover = no_block;
  gtk_widget_set_has_tooltip(widget, TRUE);

  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gtk_widget_add_controller(widget, motion);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_click), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
  style_observe(G_CALLBACK(gtk_widget_queue_draw), self);
}

void block_map_observe(BlockMap *self, Model *model)
{
  self->model = model;
  model_observe(model, "run-changed", G_CALLBACK(refresh), self);
  g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
}

void block_map_move(BlockMap *self, int launches, int64_t blocks)
{
  if (!current_overview(self) || on_view(self).launch == NONE)
    return;
  BlockAt to = overview_move(self->overview, on_view(self), launches, blocks);
  model_show_block(self->model, to.launch, to.block);
}
