/* Makes the cards and the verdict line from the trace's own words. */
#include "widgets/findings-pane.h"

#include "review/review-words.h"
#include "setup/example.h"
#include "widgets/fitted-frame.h"
#include "widgets/offers.h"
#include "widgets/style.h"
#include "widgets/verdict.h"

enum {
  MAX_PRINTED_BYTES = 64 << 10,
  SHORT_PRINTED_BYTES = 100,
  LONG_PRINTED_HEIGHT = 72,
  MOST_CARDS_HEIGHT = 400,
  MOST_NOTES = 3,
  NOTE_LINES = 6,
};

struct _FindingsPane {
  GtkBox parent_instance;
  Model *model;
  GtkWidget *printed_box, *summary, *cards_frame;
  GtkTextBuffer *printed;
  GtkScrolledWindow *scroller, *printed_scroller;
  GtkBox *cards, *claims;
  GtkLabel *verdict, *printed_heading, *notes;
  Offers *offers;
};

G_DEFINE_FINAL_TYPE(FindingsPane, findings_pane, GTK_TYPE_BOX)

static void on_card_clicked(FindingsPane *self, GtkWidget *card)
{
  model_show_finding(self->model, GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(card), "finding")));
}

static void add_paragraph(GtkWidget *box, const char *text, const char *css_class)
{
  if (text && *text)
    gtk_box_append(GTK_BOX(box), style_paragraph_new(text, css_class));
}

/* One bad index that is used with several arrays gives a finding for each. They share a card. */
static bool is_same_cause(const Finding *one, const Finding *other)
{
  return one->kind == FINDING_OUT_OF_BOUNDS && other->kind == one->kind && one->has_indices &&
         other->has_indices && one->array && other->array && one->launch == other->launch &&
         one->block == other->block && one->thread == other->thread && one->pass == other->pass &&
         one->index_min == other->index_min && one->index_max == other->index_max &&
         one->count == other->count;
}

static bool shares_earlier_card(const Trace *trace, unsigned index)
{
  for (unsigned i = 0; i < index; i++)
    if (is_same_cause(trace_finding(trace, i), trace_finding(trace, index)))
      return true;
  return false;
}

/* "The same for y (line 12), z (line 13)."; NULL if there are none. */
static char *name_other_arrays(const Trace *trace, unsigned index)
{
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = index + 1; i < trace->findings->len; i++) {
    const Finding *other = trace_finding(trace, i);
    if (is_same_cause(trace_finding(trace, index), other))
      g_string_append_printf(text, "%s%s (line %u)", text->len ? ", " : "", other->array,
                             other->line ? other->line : other->lines[0]);
  }
  return text->len ? g_strdup_printf("The same for %s.", text->str) : NULL;
}

static GtkWidget *card_new(const Trace *trace, unsigned index, bool is_on_view)
{
  const Finding *finding = trace_finding(trace, index);
  bool is_warning = finding->severity == SEVERITY_WARNING;
  bool is_amber = is_warning || finding->kind == FINDING_WRONG_RESULT;
  g_autofree char *title = g_strconcat(is_warning ? "Warning: " : "", finding->title, NULL);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  add_paragraph(box, title, is_amber ? "warning-title" : "fault-title");
  add_paragraph(box, finding->where, "quiet");
  g_autofree char *others = name_other_arrays(trace, index);
  add_paragraph(box, others, NULL);
  add_paragraph(box, finding->detail, NULL);
  add_paragraph(box, finding->formula, "code");
  add_paragraph(box, finding->cause, NULL);
  add_paragraph(box, finding->surfaces, "quiet");
  if (!is_on_view || (finding->step == NONE && finding->block == NONE && !finding->header.file &&
                      !trace_call_of_finding(trace, (int32_t)index))) {
    gtk_widget_add_css_class(box, "finding");
    return box;
  }

  g_autofree char *message = finding_message(finding);
  GtkWidget *card =
      g_object_new(GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, "focus-on-click", FALSE,
                   "tooltip-text", "Show where it happened", NULL);
  gtk_widget_add_css_class(card, "finding");
  style_set_accessible_name(card, title);
  g_autofree char *description = g_strjoin(" ", message, others, NULL);
  style_set_accessible_description(card, description);
  return card;
}

static bool has_finding(const Trace *trace, FindingKind kind)
{
  for (unsigned i = 0; i < trace->findings->len; i++)
    if (trace_finding(trace, i)->kind == kind)
      return true;
  return false;
}

static bool has_any_card(FindingsPane *self)
{
  return gtk_widget_get_first_child(GTK_WIDGET(self->cards)) != NULL;
}

static void add_card(FindingsPane *self, const Trace *trace, unsigned index)
{
  if (shares_earlier_card(trace, index))
    return;
  GtkWidget *card = card_new(trace, index, trace == model_trace(self->model));
  g_object_set_data(G_OBJECT(card), "finding", GUINT_TO_POINTER(index));
  if (GTK_IS_BUTTON(card))
    g_signal_connect_swapped(card, "clicked", G_CALLBACK(on_card_clicked), self);
  if (has_any_card(self))
    gtk_box_append(self->cards, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append(self->cards, card);
}

/* What the test inputs found is in the review's run, since the one on view didn't wait for them. */
static void refresh_cards(FindingsPane *self, const Trace *trace)
{
  style_remove_children(self->cards);
  for (unsigned i = 0; i < trace->findings->len; i++)
    add_card(self, trace, i);
  const Claim *claim = model_claim(self->model);
  for (unsigned i = 0; claim && claim->trace && i < claim->trace->findings->len; i++)
    if (!has_finding(trace, trace_finding(claim->trace, i)->kind))
      add_card(self, claim->trace, i);
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
}

/* The card of a wrong result says all that its verdict would. */
static void refresh_verdict(FindingsPane *self)
{
  const Trace *trace = model_trace(self->model);
  if (!trace)
    return;
  Level level = LEVEL_UNCHECKED;
  g_autofree char *sentence = model_verdict(self->model, &level);
  g_autofree char *markup = verdict_markup(level, sentence, has_any_card(self));
  gtk_label_set_markup(self->verdict, markup);
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->verdict)),
                         !has_finding(trace, FINDING_WRONG_RESULT));
}

static void refresh_printed(FindingsPane *self, const Trace *trace)
{
  const GArray *printed = trace->printed;
  bool exited = trace->run.entry_kind == ENTRY_MAIN && trace->exit.ending == ENDING_EXITED;
  g_autoptr(GString) heading = g_string_new(printed->len > 0 ? "Printed" : "Printed nothing");
  if (exited)
    g_string_append_printf(heading, " · exit status %d", trace->exit.code);
  gtk_label_set_text(self->printed_heading, heading->str);
  gtk_widget_set_visible(self->printed_box, printed->len > 0 || exited);
  gtk_widget_set_visible(GTK_WIDGET(self->printed_scroller), printed->len > 0);
  if (printed->len == 0)
    return;
  g_autofree char *start = g_utf8_make_valid(printed->data, MIN(printed->len, MAX_PRINTED_BYTES));
  g_autofree char *text = g_strconcat(
      g_strchomp(start), printed->len > MAX_PRINTED_BYTES ? "\n… (cut at 64 KB)" : "", NULL);
  gtk_text_buffer_set_text(self->printed, text, -1);

  /* A scroll bar has a least height, which a line or two would leave empty. */
  bool is_short =
      gtk_text_buffer_get_line_count(self->printed) <= 2 && printed->len <= SHORT_PRINTED_BYTES;
  gtk_scrolled_window_set_policy(self->printed_scroller, GTK_POLICY_NEVER,
                                 is_short ? GTK_POLICY_NEVER : GTK_POLICY_AUTOMATIC);
  gtk_scrolled_window_set_min_content_height(self->printed_scroller,
                                             is_short ? -1 : LONG_PRINTED_HEIGHT);

  /* A text view that was first given no height may never ask for any. */
  GtkWidget *view = gtk_scrolled_window_get_child(self->printed_scroller);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(view, is_short ? text : "");
  int height = 0;
  pango_layout_get_pixel_size(layout, NULL, &height);
  gtk_widget_set_size_request(GTK_WIDGET(self->printed_scroller), -1, height);
}

/* The first few notes leave room for the findings; the tooltip has them all. */
static void refresh_notes(FindingsPane *self, const Trace *trace)
{
  g_auto(GStrv) notes =
      review_describe_notes(model_review(self->model), model_claim(self->model), trace);
  /* That an example reads its input is plain from the Input field. */
  bool skips_first = trace->notes->len > 0 && trace_note(trace, 0)->kind == NOTE_STANDARD_INPUT &&
                     example_is_unedited(model_setup(self->model));
  GStrv lines = notes + skips_first;
  unsigned count = g_strv_length(lines);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < MIN(count, MOST_NOTES); i++)
    g_string_append_printf(text, "%s%s", i > 0 ? "\n" : "", lines[i]);
  if (count > MOST_NOTES)
    g_string_append_printf(text, "\n… and %u more", count - MOST_NOTES);
  gtk_label_set_lines(self->notes, NOTE_LINES / CLAMP((int)count, 1, MOST_NOTES)); /* for each */
  style_set_optional_label(self->notes, count > 0 ? text->str : NULL);
  g_autofree char *all = g_strjoinv("\n", lines);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->notes), count > 0 ? all : NULL);
}

static void refresh(FindingsPane *self)
{
  const Trace *trace = model_trace(self->model);
  gtk_widget_set_visible(GTK_WIDGET(self), trace && !model_is_outdated(self->model));
  if (!trace)
    return;
  refresh_printed(self, trace);
  refresh_notes(self, trace);
  refresh_cards(self, trace);
  bool has_cards = has_any_card(self);
  const Review *review = model_review(self->model);
  bool has_more = review && (review->claims->len > 1 || model_claim(self->model)->counterexample);
  refresh_verdict(self);
  gtk_widget_set_visible(self->cards_frame, has_cards);
  style_set_class(self->summary, "card", has_cards);
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self->summary),
                                 has_cards || model_undo_target(self->model) || has_more
                                     ? GTK_ORIENTATION_VERTICAL
                                     : GTK_ORIENTATION_HORIZONTAL);
}

static void on_view_changed(FindingsPane *self)
{
  gtk_widget_set_visible(self->summary, !model_is_puzzle(self->model));
}

static void findings_pane_class_init(FindingsPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(UPSWEEP_TYPE_OFFERS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/upsweep/Upsweep/findings-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, printed_box);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, printed);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, printed_heading);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, notes);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, summary);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, cards_frame);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, scroller);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, printed_scroller);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, cards);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, claims);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, verdict);
  gtk_widget_class_bind_template_child(widget_class, FindingsPane, offers);
}

static void findings_pane_init(FindingsPane *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  fitted_frame_convert(self->cards_frame, MOST_CARDS_HEIGHT);
}

void findings_pane_observe(FindingsPane *self, Model *model)
{
  self->model = model;
  offers_observe(self->offers, model);
  verdict_list_attach(self->claims, model);
  model_observe(model, "verdict-changed", G_CALLBACK(refresh), self);
  model_observe(model, "view-changed", G_CALLBACK(on_view_changed), self);
  style_observe(G_CALLBACK(refresh_verdict), self);
  refresh(self);
}
