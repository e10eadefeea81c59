/* It has a view of its own, so that the editor's text, cursor and undo history are left alone. */
#include "widgets/header-pane.h"

#include "base/text-file.h"
#include "widgets/style.h"

#define UPSWEEP_TYPE_HEADER_PANE (header_pane_get_type())
G_DECLARE_FINAL_TYPE(HeaderPane, header_pane, UPSWEEP, HEADER_PANE, GtkBox)

struct _HeaderPane {
  GtkBox parent_instance;
  Model *model;
  GtkWidget *source;
  SourcePane *view;     /* NULL until first needed */
  const Finding *shown; /* or NULL */
  GtkLabel *name;
  GtkButton *back;
  GtkScrolledWindow *scroller;
};

G_DEFINE_FINAL_TYPE(HeaderPane, header_pane, GTK_TYPE_BOX)

/* False if the header can no longer be read. */
static bool load(HeaderPane *self, const Finding *finding)
{
  g_autofree char *text = text_file_read(finding->header.path, SETUP_MAX_SOURCE_BYTES, NULL);
  if (!text)
    return false;
  if (!self->view)
    self->view = source_pane_new_for_headers(self->scroller);
  source_pane_show_header(self->view, text, finding);

  g_autofree char *name = g_path_get_basename(finding->header.file);
  g_autofree char *back = finding->header.called_from
                              ? g_strdup_printf("Called from line %u", finding->header.called_from)
                              : g_strdup("Back to the source");
  gtk_label_set_text(self->name, name);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), finding->header.path);
  gtk_button_set_label(self->back, back);
  style_set_accessible_name(self->back, back);
  return true;
}

static void refresh(HeaderPane *self)
{
  const Finding *finding = model_header_finding(self->model);
  bool is_typing = gtk_widget_is_focus(self->source);
  if (is_typing && !model_has_chosen_finding(self->model))
    finding = NULL;
  if (finding && finding != self->shown && !load(self, finding))
    finding = NULL;
  self->shown = finding;
  if (finding ? is_typing : gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL)
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-tree", NULL);
  gtk_widget_set_visible(GTK_WIDGET(self), finding != NULL);
  gtk_widget_set_visible(gtk_widget_get_parent(self->source), finding == NULL);
}

static void forget_finding(HeaderPane *self)
{
  self->shown = NULL;
}

static void go_back(HeaderPane *self)
{
  model_close_header(self->model);
}

static void header_pane_class_init(HeaderPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/header-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, HeaderPane, name);
  gtk_widget_class_bind_template_child(widget_class, HeaderPane, back);
  gtk_widget_class_bind_template_child(widget_class, HeaderPane, scroller);
  gtk_widget_class_bind_template_callback(widget_class, go_back);
}

static void header_pane_init(HeaderPane *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void header_pane_attach(SourcePane *source, Model *model)
{
  HeaderPane *self = g_object_new(UPSWEEP_TYPE_HEADER_PANE, NULL);
  self->model = model;
  self->source = GTK_WIDGET(source);
  GtkWidget *scroller = gtk_widget_get_parent(self->source);
  gtk_box_insert_child_after(GTK_BOX(gtk_widget_get_parent(scroller)), GTK_WIDGET(self), scroller);
  model_observe(model, "run-changed", G_CALLBACK(forget_finding), self);
  model_observe(model, "view-changed", G_CALLBACK(refresh), self);
}
