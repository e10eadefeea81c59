/* Shows an example's story, or its cause. The corrected version is loaded as a fix is, so there is
 * a way back. */
#include "widgets/case-bar.h"

#include "setup/example.h"

struct _CaseBar {
  GtkBox parent_instance;
  Model *model;
  GtkLabel *story;
  GtkWidget *show_cause, *hide_cause, *corrected;
};

G_DEFINE_FINAL_TYPE(CaseBar, case_bar, GTK_TYPE_BOX)

static char *describe_changes(const GArray *changed)
{
  GString *text =
      g_string_new(changed->len == 1 ? " Changed, in green: line " : " Changed, in green: lines ");
  const uint32_t *lines = (const uint32_t *)(void *)changed->data;
  for (unsigned first = 0, last = 0; first < changed->len; first = ++last) {
    while (last + 1 < changed->len && lines[last + 1] == lines[last] + 1)
      last++;
    g_string_append_printf(text, "%s%u", first > 0 ? ", " : "", lines[first]);
    if (last > first)
      g_string_append_printf(text, "–%u", lines[last]);
  }
  return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static void refresh(CaseBar *self)
{
  const GalleryText *gallery = &model_setup(self->model)->gallery;
  const GArray *changed = model_changed_lines(self->model);
  const Trace *trace = model_trace(self->model);
  bool is_puzzle = model_is_puzzle(self->model);
  bool shows_cause = gallery->cause && !is_puzzle;
  gtk_widget_set_visible(GTK_WIDGET(self),
                         gallery->story && !model_playback(self->model).hides_ahead);
  g_autofree char *changes = changed && changed->len > 0 ? describe_changes(changed) : NULL;
  g_autofree char *markup =
      shows_cause ? g_markup_printf_escaped("<b>The cause.</b> %s", gallery->cause)
                  : g_markup_printf_escaped("%s%s", gallery->story ? gallery->story : "",
                                            changes ? changes : "");
  gtk_label_set_markup(self->story, markup);
  gtk_widget_set_visible(self->show_cause, is_puzzle);
  gtk_widget_set_visible(self->hide_cause,
                         shows_cause && trace && trace_count_findings(trace, SEVERITY_ERROR) > 0);
  gtk_widget_set_visible(self->corrected,
                         !is_puzzle && gallery->corrected && example_find(gallery->corrected));
}

static void switch_cause(CaseBar *self)
{
  model_show_cause(self->model, model_is_puzzle(self->model));
  gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-tree", NULL);
}

static void open_corrected(CaseBar *self)
{
  Setup *setup = example_open(model_setup(self->model)->gallery.corrected, NULL);
  if (!setup)
    return;
  setup->hardware.device = model_setup(self->model)->hardware.device;
  model_suggest(self->model, setup);
}

static void case_bar_class_init(CaseBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/case-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, CaseBar, story);
  gtk_widget_class_bind_template_child(widget_class, CaseBar, corrected);
  gtk_widget_class_bind_template_child(widget_class, CaseBar, show_cause);
  gtk_widget_class_bind_template_child(widget_class, CaseBar, hide_cause);
  gtk_widget_class_bind_template_callback(widget_class, switch_cause);
  gtk_widget_class_bind_template_callback(widget_class, open_corrected);
}

static void case_bar_init(CaseBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void case_bar_observe(CaseBar *self, Model *model)
{
  self->model = model;
  model_observe(model, "setup-changed", G_CALLBACK(refresh), self);
  model_observe(model, "view-changed", G_CALLBACK(refresh), self);
  refresh(self);
}
