/* Fills the menu from each run. */
#include "widgets/entry-chooser.h"

#include "widgets/style.h"

enum { LEAST_LABEL_CHARS = 10, MAX_LABEL_CHARS = 16 };

static void refresh(GtkMenuButton *button, Model *model)
{
  g_auto(GStrv) entries = model_entries(model);
  gtk_widget_set_visible(GTK_WIDGET(button), g_strv_length(entries) > 1);
  if (g_strv_length(entries) < 2)
    return;
  g_autoptr(GMenu) menu = g_menu_new();
  for (char **entry = entries; *entry; entry++)
    style_append_menu_item(menu, *entry, "win.entry", *entry);
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));

  const Trace *trace = model_trace(model);
  const char *chosen = trace ? trace->run.entry : model_setup(model)->entry.name;
  g_autofree char *name = chosen ? g_strconcat("Entry: ", chosen, NULL) : g_strdup("Entry");
  gtk_menu_button_set_child(button,
                            g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize",
                                         PANGO_ELLIPSIZE_END, "width-chars", LEAST_LABEL_CHARS,
                                         "max-width-chars", MAX_LABEL_CHARS, NULL));
  style_set_accessible_name(button, name);
}

void entry_chooser_attach(GtkMenuButton *button, Model *model)
{
  model_observe(model, "run-changed", G_CALLBACK(refresh), button);
}
