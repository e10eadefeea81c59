/* A file's text decides whether it has changed; the monitor only says when to look. */
#include "editor/watching.h"

#include "actions.h"
#include "editor/saving.h"

enum { SETTLE_MS = 150 }; /* an editor may empty or move the file on its way to writing it */

static void take_file(Editor *editor, bool with_its_text)
{
  g_autoptr(GError) error = NULL;
  gtk_widget_set_visible(editor_part(editor, "conflict_bar"), FALSE);
  if (!document_reload(editor->document, &error))
    window_show_error(editor->window, "Could not reload the file", error);
  else if (with_its_text)
    editor_replace_text(editor, editor->document->saved);
  editor_refresh(editor);
}

static void look_at_file(Editor *editor)
{
  const Document *document = editor->document;
  bool is_gone = document->path && !g_file_test(document->path, G_FILE_TEST_EXISTS);
  if (is_gone != editor->file_is_gone) {
    editor->file_is_gone = is_gone;
    editor_refresh(editor);
  }
  g_autofree char *outside = document_outside_text(document);
  g_autofree char *text = editor_text(editor);
  bool conflicts = outside && editor_is_modified(editor) && !g_str_equal(outside, text);
  gtk_widget_set_visible(editor_part(editor, "conflict_bar"), conflicts);
  if (outside && !conflicts)
    take_file(editor, true);
}

static void on_settled(gpointer data)
{
  Editor *editor = data;
  editor->settle_timer = 0;
  look_at_file(editor);
}

static void look_soon(Editor *editor)
{
  g_clear_handle_id(&editor->settle_timer, g_source_remove);
  editor->settle_timer = g_timeout_add_once(SETTLE_MS, on_settled, editor);
}

static void stop_monitor(Editor *editor)
{
  g_clear_handle_id(&editor->settle_timer, g_source_remove);
  if (editor->monitor)
    g_file_monitor_cancel(editor->monitor);
  g_clear_object(&editor->monitor);
}

void watching_restart(Editor *editor)
{
  stop_monitor(editor);
  editor->file_is_gone = false;
  gtk_widget_set_visible(editor_part(editor, "conflict_bar"), FALSE);
  g_autofree char *target = editor->document->path ? realpath(editor->document->path, NULL) : NULL;
  if (!target)
    return;
  g_autoptr(GFile) file = g_file_new_for_path(target);
  editor->monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (editor->monitor)
    g_signal_connect_swapped(editor->monitor, "changed", G_CALLBACK(look_soon), editor);
}

static void take_theirs(ACTION_PARAMETERS)
{
  if (editor_of(window)->document->path)
    take_file(editor_of(window), true);
}

static void keep_mine(ACTION_PARAMETERS)
{
  if (editor_of(window)->document->path)
    take_file(editor_of(window), false);
}

static void reload(ACTION_PARAMETERS)
{
  look_at_file(editor_of(window));
  editor_run(editor_of(window));
}

static void forget_abandoned(Editor *editor)
{
  g_clear_pointer(&editor->abandoned, draft_free);
  g_clear_pointer(&editor->abandoned_setup, setup_free);
  g_clear_pointer(&editor->abandoned_path, g_free);
}

static void offer_abandoned(Editor *editor)
{
  forget_abandoned(editor);
  editor->abandoned = draft_find_abandoned(&editor->abandoned_setup, &editor->abandoned_path);
  gtk_widget_set_visible(editor_part(editor, "recovery_bar"), editor->abandoned != NULL);
  if (!editor->abandoned)
    return;
  g_autofree char *name = g_path_get_basename(editor->abandoned_setup->source.file);
  g_autofree char *text = g_strdup_printf("Unsaved changes to %s were found.", name);
  gtk_label_set_text(editor_part(editor, "recovery"), text);
}

static void adopt_abandoned(Editor *editor)
{
  Document *document = document_new_unsaved(editor->abandoned_path);
  draft_discard(editor->draft);
  draft_free(editor->draft);
  editor->draft = g_steal_pointer(&editor->abandoned);
  editor_adopt(editor, g_steal_pointer(&editor->abandoned_setup), document);
  offer_abandoned(editor);
}

static void recover(ACTION_PARAMETERS)
{
  if (editor_of(window)->abandoned)
    saving_confirm(editor_of(window), adopt_abandoned);
}

static void discard_draft(ACTION_PARAMETERS)
{
  Editor *editor = editor_of(window);
  if (editor->abandoned)
    draft_discard(editor->abandoned);
  offer_abandoned(editor);
}

void watching_install(Editor *editor)
{
  static const GActionEntry entries[] = {
      {.name = "reload", .activate = reload},
      {.name = "take-theirs", .activate = take_theirs},
      {.name = "keep-mine", .activate = keep_mine},
      {.name = "recover", .activate = recover},
      {.name = "discard-draft", .activate = discard_draft},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(editor->window), entries, G_N_ELEMENTS(entries),
                                  editor->window);
  /* A file monitor gets no events from a network folder. */
  g_signal_connect_swapped(editor->window, "notify::is-active", G_CALLBACK(look_soon), editor);
  offer_abandoned(editor);
}

void watching_stop(Editor *editor)
{
  stop_monitor(editor);
  forget_abandoned(editor);
}
