/* Starts a sweep when the panel appears, and again when anything but n changes. */
#include "widgets/size-panel.h"

#include "advice/sweeper.h"
#include "setup/setup-text.h"
#include "story/refusal-words.h"
#include "widgets/size-map.h"
#include "widgets/style.h"
#include "widgets/wrap-box.h"

struct _SizePanel {
  GtkBox parent_instance;
  Model *model;
  GtkLabel *pattern;
  GtkButton *stop;
  GtkBox *legend;
  SizeMap *map;
  GtkLabel *tallies[OUTCOME_COUNT];
  unsigned counts[OUTCOME_COUNT], done, total;
  Sweeper *sweeper; /* while it runs */
  char *swept;      /* the setup that the map is of, as text */
  bool complete;
};

G_DEFINE_FINAL_TYPE(SizePanel, size_panel, GTK_TYPE_BOX)

static void show_progress(SizePanel *self, const char *state)
{
  g_autofree char *text =
      g_strdup_printf("%s: %u of %u sizes done.", state, self->done, self->total);
  gtk_label_set_text(self->pattern, text);
}

static void set_tally(SizePanel *self, Outcome outcome, unsigned count)
{
  g_autofree char *text = g_strdup_printf("%s: %u", outcome_label(outcome), count);
  self->counts[outcome] = count;
  gtk_label_set_text(self->tallies[outcome], text);
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->tallies[outcome])), count > 0);
}

static void on_size_done(const SweepSize *size, gpointer data)
{
  SizePanel *self = data;
  size_map_add(self->map, size);
  set_tally(self, size->outcome, self->counts[size->outcome] + 1);
  self->done++;
  show_progress(self, "Running");
}

static void on_finished(const GArray *sizes, const GError *error, gpointer data)
{
  SizePanel *self = data;
  g_autofree char *pattern = error ? refusal_describe(error) : sweep_pattern(sizes);
  gtk_label_set_text(self->pattern, pattern);
  style_set_accessible_description(self->map, pattern);
  gtk_widget_set_visible(GTK_WIDGET(self->stop), FALSE);
  g_clear_pointer(&self->sweeper, sweeper_free);
  self->complete = !error;
}

static void stop(SizePanel *self)
{
  if (!self->sweeper)
    return;
  g_clear_pointer(&self->sweeper, sweeper_free);
  show_progress(self, "Stopped");
  gtk_button_set_label(self->stop, "Start again");
}

/* What the map depends on. */
static char *setup_apart_from_n(SizePanel *self)
{
  g_autoptr(Setup) setup = setup_copy(model_setup(self->model));
  setup->data.n = 0;
  return setup_to_text(setup);
}

static void start(SizePanel *self)
{
  stop(self);
  g_free(self->swept);
  self->swept = setup_apart_from_n(self);
  self->done = 0;
  self->complete = false;
  for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
    set_tally(self, outcome, 0);
  size_map_clear(self->map);
  style_set_accessible_description(self->map, "");
  show_progress(self, "Running");
  gtk_button_set_label(self->stop, "Stop");
  gtk_widget_set_visible(GTK_WIDGET(self->stop), TRUE);
  self->sweeper =
      sweeper_new(model_setup(self->model), (SweeperListener){on_size_done, on_finished}, self);
}

static void stop_or_start(SizePanel *self)
{
  if (self->sweeper)
    stop(self);
  else
    start(self);
}

static void start_if_stale(SizePanel *self)
{
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  g_autofree char *now = setup_apart_from_n(self);
  if (g_strcmp0(now, self->swept) != 0)
    start(self);
}

static void on_hidden(SizePanel *self)
{
  stop(self);
  if (!self->complete)
    g_clear_pointer(&self->swept, g_free);
}

static void size_panel_finalize(GObject *object)
{
  g_free(UPSWEEP_SIZE_PANEL(object)->swept);
  G_OBJECT_CLASS(size_panel_parent_class)->finalize(object);
}

static void size_panel_class_init(SizePanelClass *class)
{
  G_OBJECT_CLASS(class)->finalize = size_panel_finalize;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(UPSWEEP_TYPE_SIZE_MAP);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/size-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, SizePanel, pattern);
  gtk_widget_class_bind_template_child(widget_class, SizePanel, stop);
  gtk_widget_class_bind_template_child(widget_class, SizePanel, legend);
  gtk_widget_class_bind_template_child(widget_class, SizePanel, map);
  gtk_widget_class_bind_template_callback(widget_class, stop_or_start);
}

static void size_panel_init(SizePanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  g_autoptr(GArray) sizes = sweep_map_sizes();
  self->total = sizes->len;
  wrap_box_convert(GTK_WIDGET(self->legend));
  for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
    GtkWidget *key = g_object_new(GTK_TYPE_BOX, "spacing", 4, "margin-end", 6, NULL);
    self->tallies[outcome] = GTK_LABEL(style_paragraph_new("", "footnote"));
    gtk_box_append(GTK_BOX(key), size_map_sample_new(outcome));
    gtk_box_append(GTK_BOX(key), GTK_WIDGET(self->tallies[outcome]));
    gtk_box_append(self->legend, key);
  }
}

void size_panel_observe(SizePanel *self, Model *model)
{
  self->model = model;
  size_map_observe(self->map, model);
  model_observe(model, "setup-changed", G_CALLBACK(start_if_stale), self);
  g_signal_connect_after(self, "map", G_CALLBACK(start_if_stale), NULL);
  g_signal_connect(self, "unmap", G_CALLBACK(on_hidden), NULL);
}
