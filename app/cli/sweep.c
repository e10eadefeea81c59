/* `upsweep sweep`: runs a kernel at every size of a range. */
#include "cli.h"

#include "advice/sweep.h"
#include "json.h"
#include "options.h"
#include "setup/expression.h"

#include <stdio.h>

static bool parse_range(const char *text, int64_t *from, int64_t *to, GError **error)
{
  g_auto(GStrv) ends = g_strsplit(text, "..", -1);
  if (g_strv_length(ends) != 2 || !*ends[0] || !*ends[1])
    return error_refuse(error, "A sweep takes -n FROM..TO, such as 1..64, not \"%s\".", text);
  return expression_evaluate(ends[0], SETUP_DEFAULT_N, from, error) &&
         expression_evaluate(ends[1], SETUP_DEFAULT_N, to, error);
}

static void print_json(const GArray *sizes, const char *pattern)
{
  JsonArray *list = json_array_new();
  for (unsigned i = 0; i < sizes->len; i++) {
    const SweepSize *size = &g_array_index(sizes, SweepSize, i);
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "n", size->n);
    report_set_text(object, "result", result_name(size->result));
    json_object_set_array_member(object, "kinds", report_kinds(size->kinds));
    if (size->error)
      report_set_text(object, "error", size->error);
    json_array_add_object_element(list, object);
  }
  g_autoptr(JsonObject) report = report_new();
  json_object_set_array_member(report, "sizes", list);
  report_set_text(report, "pattern", pattern);
  report_print(report);
}

static bool fared_alike(const SweepSize *a, const SweepSize *b)
{
  return a->outcome == b->outcome && a->kinds == b->kinds;
}

/* Prints one line for all sizes with the same outcome as `first`, unless that line is printed
 * already. */
static void print_group(const GArray *sizes, const SweepSize *first)
{
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int64_t));
  for (unsigned i = 0; i < sizes->len; i++) {
    const SweepSize *size = &g_array_index(sizes, SweepSize, i);
    if (!fared_alike(size, first))
      continue;
    if (size < first)
      return;
    g_array_append_vals(numbers, &size->n, 1);
  }
  g_autofree char *kinds = cli_name_kinds(first->kinds);
  g_autofree char *names = sweep_name_sizes(numbers);
  cli_print("%6u  %s", numbers->len, outcome_label(first->outcome));
  if (*kinds)
    cli_print(" [%s]", kinds);
  cli_print(": %s\n", names);
  if (first->error)
    cli_print("        %s\n", first->error);
}

static Status report(const GArray *sizes, bool json)
{
  Status status = STATUS_CLEAN;
  for (unsigned i = 0; i < sizes->len; i++) {
    const SweepSize *size = &g_array_index(sizes, SweepSize, i);
    if (size->outcome > OUTCOME_UNCHECKED)
      status = MAX(status, size->outcome == OUTCOME_NOT_RUN ? STATUS_NOT_RUN : STATUS_FINDINGS);
    if (!json)
      print_group(sizes, size);
  }
  g_autofree char *pattern = sweep_pattern(sizes);
  if (json)
    print_json(sizes, pattern);
  else
    puts(pattern);
  return status;
}

static GArray *sweep(Options *options, GError **error)
{
  int64_t from = SWEEP_DEFAULT_FROM;
  int64_t to = SWEEP_DEFAULT_TO;
  g_autofree char *range = g_steal_pointer(&options->n);
  if (range && !parse_range(range, &from, &to, error))
    return NULL;
  options->n = g_strdup_printf("%" G_GINT64_FORMAT, to);
  g_autoptr(Setup) setup = options_open_only(options, error);
  return setup ? sweep_run(setup, from, to, NULL, NULL, NULL, error) : NULL;
}

int sweep_command(char **arguments)
{
  bool json = options_have(arguments, "--json");
  const GOptionEntry own[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &(gboolean){FALSE}, "Print one JSON object", NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GError) error = NULL;
  g_autoptr(Options) options = options_parse(
      arguments, "FILE|EXAMPLE [-n FROM..TO]",
      "Runs a kernel at every size of a range, 1..2048 by default, and says which pass.", own,
      &error);
  g_autoptr(GArray) sizes = options ? sweep(options, &error) : NULL;
  return sizes ? (int)report(sizes, json)
               : cli_fail_as(json, options ? options->files[0] : NULL, error);
}
