/* Sorts a finding's lines by the file that they are in. */
#include "explain/places.h"

#include "explain/words.h"

#include <string.h>

static const char *short_name(const Header *header)
{
  const char *slash = strrchr(header->name, '/');
  return slash ? slash + 1 : header->name;
}

LineName places_name_line(SourceLine place)
{
  LineName name;
  if (place.header)
    g_snprintf(name.text, sizeof name.text, "%u of %s", place.header_line,
               short_name(place.header));
  else
    g_snprintf(name.text, sizeof name.text, "%u", place.line);
  return name;
}

LineName places_name_op(const Op *op)
{
  return places_name_line(op_source_line(op));
}

/* A header of NULL is the source itself. */
static void append_lines_of(GString *text, const Header *header, const SourceLine *places,
                            unsigned count)
{
  Finding sorted = {0};
  for (unsigned i = 0; i < count; i++)
    if (places[i].header == header)
      finding_add_line(&sorted, header ? places[i].header_line : places[i].line);
  if (!sorted.line_count)
    return;
  g_autofree char *lines = words_lines(&sorted);
  g_string_append_printf(text, "%s%s", text->len ? " and " : "", lines);
  if (header)
    g_string_append_printf(text, " of %s", short_name(header));
}

char *places_name_lines(const SourceLine *places, unsigned count)
{
  GString *text = g_string_new(NULL);
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  append_lines_of(text, NULL, places, count);
  for (unsigned i = 0; i < count; i++)
    if (places[i].header && g_hash_table_add(named, (void *)places[i].header))
      append_lines_of(text, places[i].header, places, count);
  return g_string_free(text, FALSE);
}

void places_add_to_finding(Trace *trace, Finding *finding, const SourceLine *places, unsigned count)
{
  for (unsigned i = 0; i < count; i++)
    finding_add_line(finding, places[i].line);
  const Header *header = count ? places[0].header : NULL;
  memset(&finding->header, 0, sizeof finding->header);
  if (!header)
    return;
  finding->header.file = trace_keep(trace, header->name);
  finding->header.path = trace_keep(trace, header->path);
  finding->header.line = places[0].header_line;
  /* A kernel that is itself in a header has line 1. No real call can come before its #include. */
  finding->header.called_from = places[0].line > 1 ? places[0].line : 0;
  for (unsigned i = 0; i < count; i++)
    if (places[i].header == header)
      finding_add_header_line(finding, places[i].header_line);
}
