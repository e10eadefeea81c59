/* Drives a GtkSourceSearchContext from the bar's entry. The match on show is the selection. */
#include "editor/search-bar.h"

#include "actions.h"

static GtkSourceSearchContext *context_of(Editor *editor)
{
  return g_object_get_data(G_OBJECT(editor->parts), "search");
}

static void show_count(Editor *editor)
{
  GtkTextIter start;
  GtkTextIter end;
  gtk_text_buffer_get_selection_bounds(editor->buffer, &start, &end);
  int count = gtk_source_search_context_get_occurrences_count(context_of(editor));
  int place = gtk_source_search_context_get_occurrence_position(context_of(editor), &start, &end);
  g_autofree char *text =
      place > 0 ? g_strdup_printf("%d of %d", place, count) : g_strdup_printf("%d found", count);
  bool is_known = count >= 0 && *gtk_editable_get_text(editor_part(editor, "search"));
  gtk_label_set_text(editor_part(editor, "matches"), is_known ? text : "");
}

/* `way` is 1 for the next match, -1 for the one before, and 0 to stay on this one if it still is.
 */
static void go_to_match(Editor *editor, int way)
{
  GtkSourceSearchContext *context = context_of(editor);
  gtk_source_search_settings_set_search_text(gtk_source_search_context_get_settings(context),
                                             gtk_editable_get_text(editor_part(editor, "search")));
  GtkTextIter start;
  GtkTextIter end;
  gtk_text_buffer_get_selection_bounds(editor->buffer, &start, &end);
  GtkTextIter from = way > 0 ? end : start;
  if (way < 0 ? gtk_source_search_context_backward(context, &from, &start, &end, NULL)
              : gtk_source_search_context_forward(context, &from, &start, &end, NULL)) {
    gtk_text_buffer_select_range(editor->buffer, &start, &end);
    gtk_text_view_scroll_to_mark(editor->view, gtk_text_buffer_get_insert(editor->buffer), 0.15,
                                 FALSE, 0, 0);
  }
  show_count(editor);
}

static void on_typed(Editor *editor)
{
  go_to_match(editor, 0);
}

static void on_next(Editor *editor)
{
  go_to_match(editor, 1);
}

static void on_previous(Editor *editor)
{
  go_to_match(editor, -1);
}

static void on_close(Editor *editor)
{
  gtk_widget_grab_focus(GTK_WIDGET(editor->view));
  gtk_widget_set_visible(editor_part(editor, "search_bar"), FALSE);
  gtk_source_search_context_set_highlight(context_of(editor), FALSE);
}

static void find(ACTION_PARAMETERS)
{
  Editor *editor = editor_of(window);
  if (!editor_reveal(editor))
    return;
  gtk_widget_set_visible(editor_part(editor, "search_bar"), TRUE);
  gtk_source_search_context_set_highlight(context_of(editor), TRUE);
  gtk_widget_grab_focus(editor_part(editor, "search"));
  gtk_editable_select_region(editor_part(editor, "search"), 0, -1);
}

void search_bar_install(Editor *editor)
{
  static const GActionEntry entries[] = {{.name = "find", .activate = find}};
  static const struct {
    const char *part, *signal;
    EditorStep *handler;
  } signals[] = {
      {"search", "changed", on_typed},       {"search", "activate", on_next},
      {"search", "next-match", on_next},     {"search", "previous-match", on_previous},
      {"search", "stop-search", on_close},   {"next_match", "clicked", on_next},
      {"close_search", "clicked", on_close}, {"previous_match", "clicked", on_previous},
  };
  GtkSourceSearchContext *context =
      gtk_source_search_context_new(GTK_SOURCE_BUFFER(editor->buffer), NULL);
  gtk_source_search_settings_set_wrap_around(gtk_source_search_context_get_settings(context), TRUE);
  g_object_set_data_full(G_OBJECT(editor->parts), "search", context, g_object_unref);
  g_signal_connect_swapped(context, "notify::occurrences-count", G_CALLBACK(show_count), editor);
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_connect_swapped(editor_part(editor, signals[i].part), signals[i].signal,
                             G_CALLBACK(signals[i].handler), editor);
  g_action_map_add_action_entries(G_ACTION_MAP(editor->window), entries, G_N_ELEMENTS(entries),
                                  editor->window);
}
