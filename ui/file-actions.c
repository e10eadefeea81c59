/* Opening and reloading. A failure gets a dialog, and leaves the window as it was. */
#include "file-actions.h"

#include "actions.h"
#include "chooser.h"
#include "setup/example.h"
#include "setup/text-file.h"

/* A new source keeps the choice of device. Only the same file keeps leave to run host code. */
static void open_setup(UpsweepWindow *window, Setup *setup, const GError *error)
{
  if (!setup) {
    window_show_error(window, "Could not open the file", error);
    return;
  }
  const Setup *before = model_setup(window_model(window));
  setup->device = before->device;
  if (setup->directory && g_strcmp0(setup->directory, before->directory) == 0 &&
      g_str_equal(setup->file, before->file))
    setup->host = before->host;
  gtk_widget_grab_focus(GTK_WIDGET(window_tree(window)));
  model_open(window_model(window), setup);
}

static void open_example(ACTION_PARAMETERS)
{
  g_autoptr(GError) error = NULL;
  Setup *setup = example_open(g_variant_get_string(value, NULL), &error);
  open_setup(window, setup, error);
}

static void reload(ACTION_PARAMETERS)
{
  g_autoptr(Setup) setup = setup_copy(model_setup(window_model(window)));
  if (setup->directory) {
    g_autofree char *name = g_path_get_basename(setup->file);
    g_autofree char *path = g_build_filename(setup->directory, name, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *source = text_file_read(path, SETUP_MAX_SOURCE_BYTES, &error);
    if (!source) {
      window_show_error(window, "Could not reload the file", error);
      return;
    }
    setup_set(&setup->source, source);
  }
  model_change(window_model(window), g_steal_pointer(&setup));
}

static void on_source_chosen(GtkNativeDialog *chooser, int response, UpsweepWindow *window)
{
  g_autofree char *path = chooser_take_path(chooser, response);
  if (!path)
    return;
  g_autoptr(GError) error = NULL;
  Setup *setup = setup_open(path, &error);
  open_setup(window, setup, error);
}

static void open_file(ACTION_PARAMETERS)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
      "Open a CUDA file", window, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  chooser_add_filter(chooser, "CUDA files", (const char *[]){"*.cu", "*.cuh", NULL});
  chooser_add_filter(chooser, "All files", (const char *[]){"*", NULL});
  chooser_show(chooser, G_CALLBACK(on_source_chosen), window);
}

void file_actions_install(UpsweepWindow *window)
{
  static const GActionEntry entries[] = {
      {.name = "example", .activate = open_example, .parameter_type = "s"},
      {.name = "open", .activate = open_file},
      {.name = "reload", .activate = reload},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
}
