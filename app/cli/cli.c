/* Words that every command needs: why it could not run, and the kinds of fault. */
#include "cli.h"

#include "base/error.h"
#include "json.h"
#include "refusal.h"

#include <stdio.h>

int cli_fail(const GError *error)
{
  /* clang's messages already start with a file and a line. */
  bool has_place = g_error_matches(error, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE);
  g_autofree char *text = cli_describe_error(error);
  fflush(stdout);
  fprintf(stderr, "%s%s%s", has_place ? "" : "upsweep: ", text,
          g_str_has_suffix(text, "\n") ? "" : "\n");
  return STATUS_NOT_RUN;
}

int cli_fail_as(bool json, const GError *error)
{
  if (!json)
    return cli_fail(error);
  g_autoptr(JsonObject) report = report_new();
  g_autofree char *text = cli_describe_error(error);
  report_set_text(report, "error", text);
  report_print(report);
  return STATUS_NOT_RUN;
}

char *cli_name_kinds(uint32_t kinds)
{
  GString *names = g_string_new(NULL);
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
    if (kinds >> kind & 1)
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", finding_kind_name(kind));
  return g_string_free(names, FALSE);
}
