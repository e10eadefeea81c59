/* Reads the run's progress a few times a second, and shows itself from the first reading on. */
#include "widgets/busy-sign.h"

#include "widgets/style.h"

#include <inttypes.h>

enum { READING_MS = 250 };

struct _BusySign {
  GtkBox parent_instance;
  Model *model;
  GtkLabel *progress;
  guint timer;
};

G_DEFINE_FINAL_TYPE(BusySign, busy_sign, GTK_TYPE_BOX)

static gboolean take_reading(gpointer data)
{
  BusySign *self = data;
  Progress progress = model_progress(self->model);
  g_autofree char *text = NULL;
  if (progress.blocks > 0)
    text = g_strdup_printf("Launch %" PRId64 "\n%.0f%%", progress.launch + 1,
                           100.0 * (double)progress.blocks_done / (double)progress.blocks);
  style_set_optional_label(self->progress, text);
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
  return G_SOURCE_CONTINUE;
}

static void refresh(BusySign *self)
{
  if (!model_is_busy(self->model)) {
    g_clear_handle_id(&self->timer, g_source_remove);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  } else if (!self->timer) {
    self->timer = g_timeout_add(READING_MS, take_reading, self);
  }
}

static void stop(BusySign *self)
{
  model_stop(self->model);
}

static void busy_sign_dispose(GObject *object)
{
  g_clear_handle_id(&UPSWEEP_BUSY_SIGN(object)->timer, g_source_remove);
  G_OBJECT_CLASS(busy_sign_parent_class)->dispose(object);
}

static void busy_sign_class_init(BusySignClass *class)
{
  G_OBJECT_CLASS(class)->dispose = busy_sign_dispose;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/busy-sign.ui");
  gtk_widget_class_bind_template_child(widget_class, BusySign, progress);
  gtk_widget_class_bind_template_callback(widget_class, stop);
}

static void busy_sign_init(BusySign *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void busy_sign_observe(BusySign *self, Model *model)
{
  self->model = model;
  model_observe(model, "status-changed", G_CALLBACK(refresh), self);
  refresh(self);
}
