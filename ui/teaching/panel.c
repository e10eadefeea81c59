/* Fills in panel.ui. Its buttons are window actions. */
#include "teaching/panel.h"

#include "widgets/fitted-frame.h"
#include "widgets/header-pane.h"
#include "widgets/style.h"
#include "widgets/thread-bar.h"

struct _TeachPanel {
  GtkBox parent_instance;
  Model *model;
  GtkWidget *source_frame, *thread_frame, *guide, *body_frame;
  SourcePane *source;
  ThreadBar *thread_bar;
  GtkScrolledWindow *scroller;
  GtkLabel *title, *position, *goal, *text, *after;
  QuestionView *question;
  GtkButton *other, *forward;
  bool keeps_end_in_view;
};

G_DEFINE_FINAL_TYPE(TeachPanel, teach_panel, GTK_TYPE_BOX)

/* In a short window, the fields and the judgement matter more than the text above them. */
static void scroll(TeachPanel *self)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment(self->scroller);
  gtk_adjustment_set_value(adjustment,
                           self->keeps_end_in_view ? gtk_adjustment_get_upper(adjustment) : 0);
}

static void collect_words(GtkWidget *widget, GString *words)
{
  if (!gtk_widget_get_visible(widget) || GTK_IS_DROP_DOWN(widget))
    return;
  if (GTK_IS_LABEL(widget))
    g_string_append_printf(words, "%s\n", gtk_label_get_text(GTK_LABEL(widget)));
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    collect_words(child, words);
}

static void set_button(GtkButton *button, const char *label)
{
  gtk_widget_set_visible(GTK_WIDGET(button), label != NULL);
  gtk_button_set_label(button, label ? label : "");
  style_set_accessible_name(button, label ? label : "Unused");
}

void teach_panel_say(TeachPanel *self, PanelWords words)
{
  bool is_asking = question_view_is_open(self->question);
  g_autofree char *goal = words.goal ? g_strconcat("Goal: ", words.goal, NULL) : NULL;
  gtk_label_set_text(self->title, words.title);
  style_set_optional_label(self->position, words.position);
  style_set_optional_label(self->goal, goal);
  style_set_optional_label(self->text, words.text);
  style_set_optional_label(self->after, words.after);
  style_keep_brackets_whole(self->text);
  style_keep_brackets_whole(self->after);
  set_button(self->other, words.other.label);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->other), words.other.action);
  set_button(self->forward, is_asking ? "Check" : words.forward);

  g_autoptr(GString) spoken = g_string_new("");
  collect_words(GTK_WIDGET(self->scroller), spoken);
  style_set_accessible_description(self->forward, spoken->str);
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self)));
  bool is_typing_elsewhere =
      focus && GTK_IS_EDITABLE(focus) && !gtk_widget_is_ancestor(focus, GTK_WIDGET(self));
  if (!is_asking && !is_typing_elsewhere)
    gtk_widget_grab_focus(GTK_WIDGET(self->forward));
  self->keeps_end_in_view = gtk_widget_get_visible(GTK_WIDGET(self->question));
  scroll(self);
}

void teach_panel_show_parts(TeachPanel *self, bool source, bool guide)
{
  gtk_widget_set_visible(self->source_frame, source);
  gtk_widget_set_visible(self->guide, guide);
  gtk_widget_set_vexpand(self->body_frame, !source);
  style_set_class(self->guide, "roomy", !source);
}

QuestionView *teach_panel_question(TeachPanel *self)
{
  return self->question;
}

/* Variables would give answers away, so they show only while a thread is followed line by line. */
static void refresh_variables(TeachPanel *self)
{
  bool by_line =
      model_playback(self->model).by_line || model_line_visit(self->model, &(LineVisit){0});
  gtk_widget_set_visible(self->thread_frame, by_line && !model_is_veiled(self->model));
}

static void teach_panel_class_init(TeachPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(UPSWEEP_TYPE_QUESTION_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/teach/panel.ui");
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, source_frame);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, source);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, thread_frame);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, thread_bar);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, guide);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, title);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, position);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, body_frame);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, scroller);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, goal);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, text);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, question);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, after);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, other);
  gtk_widget_class_bind_template_child(widget_class, TeachPanel, forward);
}

static void teach_panel_init(TeachPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  fitted_frame_convert(self->body_frame, G_MAXINT);
  g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "changed",
                          G_CALLBACK(scroll), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

TeachPanel *teach_panel_new(Model *model, TreeView *tree)
{
  TeachPanel *self = g_object_new(UPSWEEP_TYPE_TEACH_PANEL, NULL);
  self->model = model;
  source_pane_observe(self->source, model);
  header_pane_attach(self->source, model);
  thread_bar_observe(self->thread_bar, model);
  model_observe(model, "view-changed", G_CALLBACK(refresh_variables), self);
  question_view_observe(self->question, model, tree);
  return self;
}
