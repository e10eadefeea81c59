/* Shows an error's own message, with the buttons that can help. */
#include "widgets/error-page.h"

#include "base/error.h"
#include "widgets/style.h"
#include "widgets/wrap-box.h"

enum { MAX_MESSAGE_CHARS = 6000, MAX_ENTRY_BUTTONS = 12 };

struct _ErrorPage {
  GtkBox parent_instance;
  Model *model;
  GtkLabel *title, *message;
  GtkBox *buttons;
};

G_DEFINE_FINAL_TYPE(ErrorPage, error_page, GTK_TYPE_BOX)

static const char *title_for(const GError *error)
{
  switch (error->domain == UPSWEEP_ERROR ? error->code : UPSWEEP_ERROR_SETUP) {
  case UPSWEEP_ERROR_COMPILE:
    return "The source does not compile";
  case UPSWEEP_ERROR_UNSUPPORTED:
    return "Upsweep cannot run this source";
  case UPSWEEP_ERROR_DEVICE:
    return "The GPU cannot be used";
  case UPSWEEP_ERROR_LIMIT:
    return "This run is past a limit";
  case UPSWEEP_ERROR_WORKER:
    return "The run stopped unexpectedly";
  default:
    return "This could not be run";
  }
}

static void add_button(ErrorPage *self, const char *label, const char *action, const char *target)
{
  GtkWidget *button = gtk_button_new_with_label(label);
  if (target)
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", target);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
  gtk_box_append(self->buttons, button);
}

static void refresh(ErrorPage *self)
{
  const GError *error = model_error(self->model);
  if (!error)
    return;
  style_remove_children(self->buttons);
  bool from_clang = g_error_matches(error, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE);
  style_set_class(self->message, "code", from_clang);

  g_auto(GStrv) entries = model_entries(self->model);
  if (model_needs_entry(self->model)) {
    gtk_label_set_text(self->title, "Choose a kernel");
    gtk_label_set_text(self->message, "This file has several, and they run one at a time.");
    for (int i = 0; entries[i] && i < MAX_ENTRY_BUTTONS; i++)
      add_button(self, entries[i], "win.entry", entries[i]);
    return;
  }

  g_autofree char *valid = g_utf8_make_valid(error->message, -1);
  g_autofree char *message =
      g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_MESSAGE_CHARS));
  gtk_label_set_text(self->title, title_for(error));
  gtk_label_set_text(self->message, g_strchomp(message));
  if (g_error_matches(error, UPSWEEP_ERROR, UPSWEEP_ERROR_DEVICE))
    add_button(self, "Run on the CPU", "win.device", "cpu");
  add_button(self, model_setup(self->model)->directory ? "Reload and run again" : "Run again",
             "win.reload", NULL);
}

static void error_page_class_init(ErrorPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/error-page.ui");
  gtk_widget_class_bind_template_child(widget_class, ErrorPage, title);
  gtk_widget_class_bind_template_child(widget_class, ErrorPage, message);
  gtk_widget_class_bind_template_child(widget_class, ErrorPage, buttons);
}

static void error_page_init(ErrorPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  wrap_box_convert(GTK_WIDGET(self->buttons));
}

void error_page_observe(ErrorPage *self, Model *model)
{
  self->model = model;
  model_observe(model, "run-changed", G_CALLBACK(refresh), self);
}
