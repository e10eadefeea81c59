/* A list view of chips, so that thousands of calls cost no more than a screenful. */
#include "widgets/timeline.h"

#include "widgets/style.h"

enum { CHIP_MOST_CHARS = 30 };

struct _Timeline {
  GtkBox parent_instance;
  Model *model;
  GtkListView *list;
  GtkStringList *rows; /* an empty string for each call */
  GtkSingleSelection *selection;
  guint scroll_idle;
  bool hides_faults; /* until the last step, while teaching */
};

G_DEFINE_FINAL_TYPE(Timeline, timeline, GTK_TYPE_BOX)

static void add_line(GtkWidget *box, const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                  PANGO_ELLIPSIZE_END, NULL);
  int chars = (int)g_utf8_strlen(text, -1);
  /* A list gives each chip its least width, and an ellipsized label has next to none. */
  if (chars <= CHIP_MOST_CHARS * 3 / 2)
    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_NONE);
  else
    gtk_label_set_width_chars(GTK_LABEL(label), CHIP_MOST_CHARS);
  gtk_widget_add_css_class(label, css_class);
  gtk_box_append(GTK_BOX(box), label);
}

/* What there is to say beyond the call itself, or NULL. */
static char *remark_on(const Trace *trace, const HostCall *call)
{
  if (call->finding != NONE && call->code != 0)
    return g_strdup_printf("✖ returns “%s”", call->returned);
  if (call->finding != NONE) {
    const Finding *finding = trace_finding(trace, call->finding);
    const char *sign = finding->severity == SEVERITY_ERROR ? "✖" : "⚠";
    if (finding->kind == FINDING_ALLOCATION_FAILED && call->kind == HOST_CALL_LAUNCH)
      return g_strdup_printf("%s null pointer here", sign);
    return g_strdelimit(g_strdup_printf("%s %s here", sign, finding_kind_name(finding->kind)), "-",
                        ' ');
  }
  if (call->reports != NONE)
    return g_strdup_printf("⚑ reports “%s”", call->returned);
  return call->code != 0 ? g_strdup_printf("returns “%s”", call->returned) : NULL;
}

static void on_chip_clicked(Timeline *self, GtkWidget *chip)
{
  model_show_call(self->model, GPOINTER_TO_INT(g_object_get_data(G_OBJECT(chip), "call")));
}

static void bind_chip(Timeline *self, GtkListItem *item)
{
  const Trace *trace = model_trace(self->model);
  unsigned index = gtk_list_item_get_position(item);
  if (!trace || index >= trace->calls->len)
    return;
  const HostCall *call = trace_call(trace, index);
  LineRole role = self->hides_faults ? LINE_RAN : model_call_role(self->model, (int)index);
  g_autofree char *remark = self->hides_faults ? NULL : remark_on(trace, call);
  g_autofree char *place = g_strdup_printf("line %u", call->line);
  g_autofree char *name = g_strconcat(call->name, ", ", place, NULL);
  g_autofree char *said = g_strjoin("\n", name, call->text, remark, NULL);

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  add_line(box, call->name, "call-name");
  if (remark)
    add_line(box, remark, role == LINE_FAULT ? "fault-title" : "warning-title");
  else
    add_line(box, *call->text ? call->text : place, "quiet");
  GtkWidget *chip = g_object_new(GTK_TYPE_BUTTON, "child", box, "focus-on-click", FALSE,
                                 "tooltip-text", said, NULL);
  style_set_class(chip, "launch", call->kind == HOST_CALL_LAUNCH);
  style_set_class(chip, "faulty", role == LINE_FAULT);
  style_set_class(chip, "flagged", role == LINE_WARNING);
  style_set_accessible_name(chip, name);
  style_set_accessible_description(chip, said);
  g_object_set_data(G_OBJECT(chip), "call", GUINT_TO_POINTER(index));
  g_signal_connect_swapped(chip, "clicked", G_CALLBACK(on_chip_clicked), self);
  gtk_list_item_set_selectable(item, FALSE);
  gtk_list_item_set_child(item, chip);
}

static void on_row_activated(Timeline *self, guint index)
{
  model_show_call(self->model, (int)index);
}

/* The call that was clicked, or else the launch on view. */
static int current_call(Timeline *self)
{
  const Trace *trace = model_trace(self->model);
  if (!trace || model_call(self->model) != NONE)
    return model_call(self->model);
  for (unsigned i = 0; model_launch(self->model) != NONE && i < trace->calls->len; i++)
    if (trace_call(trace, i)->launch == model_launch(self->model))
      return (int)i;
  return NONE;
}

static void scroll_to_call(Timeline *self, unsigned index)
{
  gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u", index);
}

/* Shows the call, and as far as there is room, the one that reports its fault. */
static gboolean reveal_current(gpointer data)
{
  Timeline *self = data;
  const Trace *trace = model_trace(self->model);
  int index = current_call(self);
  if (index != NONE) {
    int32_t finding = trace_call(trace, index)->finding;
    unsigned next = index + 1;
    bool reported =
        finding != NONE && next < trace->calls->len && trace_call(trace, next)->reports == finding;
    scroll_to_call(self, reported ? next : (unsigned)index);
  }
  self->scroll_idle = 0;
  return G_SOURCE_REMOVE;
}

static void refresh_current(Timeline *self)
{
  int index = current_call(self);
  guint position = index == NONE ? GTK_INVALID_LIST_POSITION : (guint)index;
  if (position == gtk_single_selection_get_selected(self->selection))
    return;
  gtk_single_selection_set_selected(self->selection, position);
  if (!self->scroll_idle)
    self->scroll_idle = g_idle_add(reveal_current, self);
}

/* A hidden list cannot scroll. */
static void on_mapped(Timeline *self)
{
  if (self->model && !self->scroll_idle)
    self->scroll_idle = g_idle_add(reveal_current, self);
}

static void refresh_calls(Timeline *self)
{
  const Trace *trace = model_trace(self->model);
  unsigned count = trace ? trace->calls->len : 0;
  g_autofree const char **blanks = g_new0(const char *, count + 1);
  for (unsigned i = 0; i < count; i++)
    blanks[i] = "";
  gtk_single_selection_set_selected(self->selection, GTK_INVALID_LIST_POSITION);
  gtk_string_list_splice(self->rows, 0, g_list_model_get_n_items(G_LIST_MODEL(self->rows)), blanks);
  gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

static void refresh_view(Timeline *self)
{
  bool hides_faults = !model_may_reveal(self->model, model_step_count(self->model) - 1);
  if (hides_faults != self->hides_faults) {
    self->hides_faults = hides_faults;
    refresh_calls(self);
  }
  refresh_current(self);
}

static void timeline_dispose(GObject *object)
{
  g_clear_handle_id(&UPSWEEP_TIMELINE(object)->scroll_idle, g_source_remove);
  G_OBJECT_CLASS(timeline_parent_class)->dispose(object);
}

static void timeline_class_init(TimelineClass *class)
{
  G_OBJECT_CLASS(class)->dispose = timeline_dispose;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/timeline.ui");
  gtk_widget_class_bind_template_child(widget_class, Timeline, list);
  gtk_widget_class_bind_template_child(widget_class, Timeline, rows);
  gtk_widget_class_bind_template_child(widget_class, Timeline, selection);
  gtk_widget_class_bind_template_callback(widget_class, bind_chip);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void timeline_init(Timeline *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect(self, "map", G_CALLBACK(on_mapped), NULL);
}

void timeline_observe(Timeline *self, Model *model)
{
  self->model = model;
  model_observe(model, "run-changed", G_CALLBACK(refresh_calls), self);
  model_observe(model, "view-changed", G_CALLBACK(refresh_view), self);
}
