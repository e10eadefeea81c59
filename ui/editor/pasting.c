/* Reads the clipboard, and tells what it holds by the text itself. */
#include "editor/pasting.h"

#include "actions.h"
#include "base/error.h"
#include "editor/input-form.h"
#include "editor/saving.h"
#include "setup/saved-setup.h"

typedef bool Use(Editor *editor, const char *text, GError **error);

typedef struct {
  UpsweepWindow *window; /* held until the clipboard has answered */
  Use *use;
} Paste;

static char *clean_text(const char *pasted, GError **error)
{
  if (pasted && *pasted && strlen(pasted) <= SETUP_MAX_SOURCE_BYTES)
    return text_decode(pasted, strlen(pasted));
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                      pasted && *pasted ? "The text is larger than the limit of 4 MB."
                                        : "The clipboard holds no text.");
  return NULL;
}

static void on_clipboard_read(GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autofree Paste *paste = data;
  g_autoptr(UpsweepWindow) window = paste->window;
  g_autofree char *pasted = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  if (!gtk_widget_get_realized(GTK_WIDGET(window)))
    return;
  g_autoptr(GError) error = NULL;
  g_autofree char *text = clean_text(pasted, &error);
  if (!text || !paste->use(editor_of(window), text, &error))
    window_show_error(window, "Could not paste", error);
}

static void read_clipboard(gpointer window, Use *use)
{
  Paste *paste = g_new(Paste, 1);
  *paste = (Paste){g_object_ref(window), use};
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(window), NULL, on_clipboard_read, paste);
}

static Setup *setup_from_paste(const char *text, GError **error)
{
  if (saved_setup_recognise("", text))
    return saved_setup_parse("the pasted setup", text, error);
  Setup *setup = setup_new();
  setup->source.file = g_strdup("pasted.cu");
  setup->source.text = g_strdup(text);
  return setup;
}

static void open_pasted(Editor *editor)
{
  gtk_widget_grab_focus(GTK_WIDGET(window_tree(editor->window)));
  editor_adopt(editor, g_steal_pointer(&editor->next_setup), document_new_unsaved(NULL));
}

static bool use_as_new(Editor *editor, const char *text, GError **error)
{
  if (input_form_suits_text(text))
    return input_form_use_text(editor->model, text, error);
  Setup *setup = setup_from_paste(text, error);
  if (!setup)
    return false;
  setup_free(editor->next_setup);
  editor->next_setup = setup;
  saving_confirm(editor, open_pasted);
  return true;
}

/* After the last directive ahead of the code, since a kernel may need its macros. */
static size_t place_for_kernel(const char *source)
{
  size_t place = 0;
  const char *line = source;
  for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
    bool goes_on = place > 1 && line == source + place && line[-2] == '\\';
    if (goes_on || line[strspn(line, " \t")] == '#')
      place = end + 1 - source;
    else if (memchr(line, '(', end - line) && !g_str_has_prefix(line, "//"))
      break;
  }
  return place;
}

static bool use_as_kernel(Editor *editor, const char *text, GError **error)
{
  if (!strstr(text, "__global__")) {
    g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                        "The clipboard holds no __global__ function. Copy the kernel first.");
    return false;
  }
  g_autofree char *source = editor_text(editor);
  size_t place = place_for_kernel(source);
  g_autofree char *joined =
      g_strdup_printf("%.*s%s%s\n%s", (int)place, source, text,
                      g_str_has_suffix(text, "\n") ? "" : "\n", source + place);
  editor->was_typed_in = true;
  editor_replace_text(editor, joined);
  return true;
}

static void paste_new(ACTION_PARAMETERS)
{
  read_clipboard(window, use_as_new);
}

static void paste_kernel(ACTION_PARAMETERS)
{
  read_clipboard(window, use_as_kernel);
}

void pasting_install(Editor *editor)
{
  static const GActionEntry entries[] = {
      {.name = "paste-new", .activate = paste_new},
      {.name = "paste-kernel", .activate = paste_kernel},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(editor->window), entries, G_N_ELEMENTS(entries),
                                  editor->window);
}
