/* The colours come from the picture's palette. */
#include "widgets/verdict.h"

#include "widgets/style.h"

static const struct {
  const char *sign, *title, *css_class;
} looks[] = {
    [LEVEL_PROVED] = {"✓", "No faults.", "right-title"},
    [LEVEL_TESTED] = {"✓", "No faults found.", "tested-title"},
    [LEVEL_UNCHECKED] = {"?", NULL, "heading"},
    [LEVEL_LIMITED] = {"!", "Limited.", "warning-title"},
    [LEVEL_WRONG] = {"✗", "Wrong.", "fault-title"},
};

static char *in_colour(Level level, const char *text)
{
  const Palette *palette = style_palette();
  Color green = palette->phases[PHASE_DOWN_SWEEP].ink;
  const Color colours[] = {[LEVEL_PROVED] = green,
                           [LEVEL_TESTED] =
                               color_mix(green, palette->phases[PHASE_UP_SWEEP].ink, 0.4),
                           [LEVEL_UNCHECKED] = color_mix(palette->dim_text, palette->text, 0.4),
                           [LEVEL_LIMITED] = palette->warning.ink,
                           [LEVEL_WRONG] = palette->fault.ink};
  Color colour = colours[level];
  return g_markup_printf_escaped("<span weight='%s' color='#%02x%02x%02x'>%s</span>",
                                 level == LEVEL_UNCHECKED ? "normal" : "bold",
                                 (unsigned)(colour.red * 255), (unsigned)(colour.green * 255),
                                 (unsigned)(colour.blue * 255), text);
}

char *verdict_markup(Level level, const char *sentence, bool has_findings)
{
  if (!looks[level].title)
    return in_colour(level, sentence);
  const char *title = level <= LEVEL_TESTED && has_findings ? "No errors." : looks[level].title;
  g_autofree char *signed_title = g_strconcat(looks[level].sign, " ", title, NULL);
  g_autofree char *start = in_colour(level, signed_title);
  g_autofree char *rest = g_markup_escape_text(sentence, -1);
  return g_strconcat(start, " ", rest, NULL);
}

const char *verdict_css_class(Level level)
{
  return looks[level].css_class;
}

static void on_claim_clicked(Model *model, GtkWidget *button)
{
  gtk_widget_activate_action(button, "win.focus-tree", NULL);
  model_open_claim(model, GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "claim")));
}

static GtkWidget *claim_button_new(Model *model, unsigned index)
{
  const Claim *claim = review_claim(model_review(model), index);
  g_autofree char *level =
      g_strconcat(looks[claim->level].sign, " ", level_name(claim->level), NULL);
  g_autofree char *start = in_colour(claim->level, level);
  g_autofree char *name = g_markup_escape_text(claim->name, -1);
  g_autofree char *markup = g_strconcat(start, "  ", name, NULL);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign",
                                  0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", claim == model_claim(model),
                   "focus-on-click", FALSE, "tooltip-text", claim->sentence, NULL);
  g_autofree char *spoken = g_strdup_printf("%s: %s", claim->name, level_name(claim->level));
  style_set_accessible_name(button, spoken);
  style_set_accessible_description(button, claim->sentence);
  g_object_set_data(G_OBJECT(button), "claim", GUINT_TO_POINTER(index));
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_claim_clicked), model);
  return button;
}

static void refresh_list(GtkBox *box)
{
  Model *model = g_object_get_data(G_OBJECT(box), "model");
  const Review *review = model_review(model);
  unsigned count = review && review->claims->len > 1 ? review->claims->len : 0;
  style_remove_children(box);
  for (unsigned i = 0; i < count; i++)
    gtk_box_append(box, claim_button_new(model, i));
  gtk_widget_set_visible(gtk_widget_get_ancestor(GTK_WIDGET(box), GTK_TYPE_SCROLLED_WINDOW),
                         count > 0);
}

void verdict_list_attach(GtkBox *box, Model *model)
{
  g_object_set_data(G_OBJECT(box), "model", model);
  model_observe(model, "verdict-changed", G_CALLBACK(refresh_list), box);
  style_observe(G_CALLBACK(refresh_list), box);
  refresh_list(box);
}
