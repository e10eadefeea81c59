/* Opening, reloading and exporting. A failure gets a dialog, and leaves the window as it was. */
#include "file-actions.h"

#include "actions.h"
#include "draw/picture.h"
#include "setup/example.h"
#include "setup/text-file.h"
#include "widgets/style.h"

#include <inttypes.h>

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

static void add_filter(GtkFileChooserNative *chooser, const char *name, const char *const *patterns)
{
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, name);
  for (; *patterns; patterns++)
    gtk_file_filter_add_pattern(filter, *patterns);
  gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(chooser), filter);
}

/* Frees the chooser. NULL if no local file was chosen. */
static char *take_chosen_path(GtkNativeDialog *chooser, int response)
{
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser)) : NULL;
  g_object_unref(chooser);
  return file ? g_file_get_path(file) : NULL;
}

static void show_chooser(GtkFileChooserNative *chooser, GCallback on_response, gpointer window)
{
  g_signal_connect_object(chooser, "response", on_response, window, 0);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void on_source_chosen(GtkNativeDialog *chooser, int response, UpsweepWindow *window)
{
  g_autofree char *path = take_chosen_path(chooser, response);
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
  add_filter(chooser, "CUDA files", (const char *[]){"*.cu", "*.cuh", NULL});
  add_filter(chooser, "All files", (const char *[]){"*", NULL});
  show_chooser(chooser, G_CALLBACK(on_source_chosen), window);
}

typedef struct {
  Story *story;
  ExportOptions options;
  char *path;
} Export;

static void export_free(gpointer data)
{
  Export *export = data;
  story_unref(export->story);
  g_free(export->path);
  g_free(export);
}

static void export_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                             G_GNUC_UNUSED GCancellable *cancellable)
{
  const Export *export = data;
  GError *error = NULL;
  if (picture_export(export->story, export->options, export->path, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void on_exported(GObject *window, GAsyncResult *result, gpointer data)
{
  const Export *export = data;
  g_autoptr(GError) error = NULL;
  g_autofree char *name = g_filename_display_basename(export->path);
  g_autofree char *saved = g_strdup_printf("Saved %s", name);
  if (g_task_propagate_boolean(G_TASK(result), &error))
    window_toast(UPSWEEP_WINDOW(window), saved);
  else
    window_show_error(UPSWEEP_WINDOW(window), "Could not save the picture", error);
  g_application_release(g_application_get_default());
}

static void on_picture_chosen(GtkNativeDialog *chooser, int response, UpsweepWindow *window)
{
  Export *export = g_object_steal_data(G_OBJECT(chooser), "export");
  export->path = take_chosen_path(chooser, response);
  if (!export->path) {
    export_free(export);
    return;
  }
  g_application_hold(g_application_get_default()); /* closing the window loses no picture */
  g_autoptr(GTask) task = g_task_new(window, NULL, on_exported, export);
  g_task_set_task_data(task, export, export_free);
  g_task_run_in_thread(task, export_in_thread);
}

static void choose_picture(UpsweepWindow *window, int step)
{
  Export *export = g_new0(Export, 1);
  export->story = story_ref(model_story(window_model(window)));
  export->options = (ExportOptions){step, tree_view_labels(window_tree(window)), style_is_dark()};

  const Run *run = &story_trace(export->story)->run;
  g_autoptr(GString) name = g_string_new(run->entry);
  g_string_append_printf(name, "-n%" PRId64, run->n);
  if (step != NONE)
    g_string_append_printf(name, "-step%d", step + 1);
  g_string_append(name, ".png");

  GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
      "Export as PNG, SVG or PDF", GTK_WINDOW(window), GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
  gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name->str);
  add_filter(chooser, "Pictures", (const char *[]){"*.png", "*.svg", "*.pdf", NULL});
  g_object_set_data_full(G_OBJECT(chooser), "export", export, export_free);
  show_chooser(chooser, G_CALLBACK(on_picture_chosen), window);
}

static void export_tree(ACTION_PARAMETERS)
{
  choose_picture(window, NONE);
}

static void export_step(ACTION_PARAMETERS)
{
  choose_picture(window, model_step(window_model(window)));
}

static void allow_export(UpsweepWindow *window)
{
  static const char *const names[] = {"export-tree", "export-step"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), names[i])),
        model_step_count(window_model(window)) > 0);
}

void file_actions_install(UpsweepWindow *window)
{
  static const GActionEntry entries[] = {
      {.name = "example", .activate = open_example, .parameter_type = "s"},
      {.name = "open", .activate = open_file},
      {.name = "reload", .activate = reload},
      {.name = "export-tree", .activate = export_tree},
      {.name = "export-step", .activate = export_step},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  model_observe(window_model(window), "run-changed", G_CALLBACK(allow_export), window);
  allow_export(window);
}
