/* Shows Setup.story. The corrected version is loaded as a fix is, so there is a way back. */
#include "widgets/case-bar.h"

#include "setup/example.h"

struct _CaseBar {
  GtkBox parent_instance;
  Model *model;
  GtkLabel *story;
  GtkWidget *corrected;
};

G_DEFINE_FINAL_TYPE(CaseBar, case_bar, GTK_TYPE_BOX)

static void refresh(CaseBar *self)
{
  const Setup *setup = model_setup(self->model);
  gtk_widget_set_visible(GTK_WIDGET(self),
                         setup->gallery.story && !model_playback(self->model).hides_ahead);
  gtk_label_set_text(self->story, setup->gallery.story ? setup->gallery.story : "");
  gtk_widget_set_visible(self->corrected,
                         setup->gallery.corrected && example_find(setup->gallery.corrected));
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
