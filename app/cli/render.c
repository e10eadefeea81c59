/* `upsweep render`: runs a kernel and saves its picture. A picture of a fault is a success. */
#include "cli/cli.h"

#include "cli/options.h"
#include "draw/picture.h"
#include "worker/client.h"

/* The user counts steps from 1. */
static bool parse_step(const char *text, int *step, GError **error)
{
  gint64 number = 0;
  if (text && !g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL))
    return cli_refuse(error, "--step takes a whole number from 1 up, not \"%s\".", text);
  *step = text ? (int)number - 1 : NONE;
  return true;
}

static bool choose_kind(const gboolean *asked, ExportKind *chosen, GError **error)
{
  for (ExportKind kind = EXPORT_SLIDES; kind <= EXPORT_ANSWER_KEY; kind++) {
    if (asked[kind] && *chosen != EXPORT_PICTURE)
      return cli_refuse(error, "Give only one of --slides, --worksheet and --answer-key.");
    if (asked[kind])
      *chosen = kind;
  }
  return true;
}

static bool render(const Options *options, ExportKind kind, ExportOptions how, const char *path,
                   GError **error)
{
  g_autoptr(Setup) setup = options_open_only(options, error);
  if (!setup)
    return false;
  if (!path)
    return cli_refuse(error, "Say where to save the picture, as in -o tree.svg.");
  if (!picture_check_path(path, error))
    return false;
  g_autoptr(Worker) worker = worker_new();
  g_autoptr(Trace) trace =
      worker_run(worker, setup, (Request){RECORD_DETAIL, NONE, 0}, NULL, error);
  if (!trace)
    return false;
  g_autoptr(Story) story = story_new(trace);
  return picture_export_as(story, kind, how, path, error);
}

int render_command(char **arguments)
{
  g_autofree char *path = NULL;
  g_autofree char *step = NULL;
  gboolean sums = FALSE;
  gboolean dark = FALSE;
  gboolean kinds[EXPORT_ANSWER_KEY + 1] = {FALSE};
  const GOptionEntry own[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path,
       "Save it here: .svg, .png, .pdf or .html", "OUT"},
      {"step", 0, 0, G_OPTION_ARG_STRING, (void *)&step, "Stop at this step, counted from 1", "K"},
      {"sums", 0, 0, G_OPTION_ARG_NONE, &sums, "Label each cell with the inputs that it sums",
       NULL},
      {"dark", 0, 0, G_OPTION_ARG_NONE, &dark, "Draw on a dark ground", NULL},
      {"slides", 0, 0, G_OPTION_ARG_NONE, &kinds[EXPORT_SLIDES],
       "Make a PDF with a page for each step", NULL},
      {"worksheet", 0, 0, G_OPTION_ARG_NONE, &kinds[EXPORT_WORKSHEET],
       "Leave the cells blank after the first step", NULL},
      {"answer-key", 0, 0, G_OPTION_ARG_NONE, &kinds[EXPORT_ANSWER_KEY], "Fill in the worksheet",
       NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GError) error = NULL;
  g_autoptr(Options) options = options_parse(
      arguments, "FILE|EXAMPLE -o OUT", "Runs a kernel, and saves the picture of it.", own, &error);
  ExportKind kind = EXPORT_PICTURE;
  ExportOptions how = {.labels = sums ? LABELS_SUMS : LABELS_VALUES, .dark = dark};
  if (options && parse_step(step, &how.step, &error) && choose_kind(kinds, &kind, &error) &&
      render(options, kind, how, path, &error))
    return STATUS_CLEAN;
  return cli_fail(error);
}
