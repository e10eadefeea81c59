/* Names findings and joins their words. */
#include "trace/finding.h"

#include <glib.h>
#include <string.h>

#define KIND_WORDS(constant, name, label) {name, label},
static const struct {
  const char *name, *label;
} kinds[] = {FINDING_KINDS(KIND_WORDS)};

const char *finding_kind_name(FindingKind kind)
{
  return kinds[kind].name;
}

const char *finding_kind_label(FindingKind kind)
{
  return kinds[kind].label;
}

char *finding_message(const Finding *finding)
{
  const char *parts[] = {finding->title,   finding->where, finding->detail,
                         finding->formula, finding->cause, finding->surfaces};
  GString *message = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    if (!parts[i] || !*parts[i])
      continue;
    g_string_append_printf(message, "%s%s%s", message->len ? " " : "", parts[i],
                           g_str_has_suffix(parts[i], ".") ? "" : ".");
  }
  return g_string_free(message, FALSE);
}

static void insert_line(uint32_t *lines, uint32_t *count, uint32_t line)
{
  uint32_t at = 0;
  while (at < *count && lines[at] < line)
    at++;
  bool known = at < *count && lines[at] == line;
  if (line == 0 || known || *count == FINDING_MAX_LINES)
    return;
  memmove(&lines[at + 1], &lines[at], (*count - at) * sizeof line);
  lines[at] = line;
  (*count)++;
}

void finding_add_line(Finding *finding, uint32_t line)
{
  insert_line(finding->lines, &finding->line_count, line);
}

void finding_add_header_line(Finding *finding, uint32_t line)
{
  insert_line(finding->header.lines, &finding->header.line_count, line);
}

void finding_add_context_line(Finding *finding, uint32_t line)
{
  if (!finding->line && finding->line_count)
    finding->line = finding->lines[0];
  finding_add_line(finding, line);
}

bool finding_marks_line(const Finding *finding, uint32_t line)
{
  if (finding->kind == FINDING_WRONG_RESULT && finding->line)
    return line == finding->line;
  for (uint32_t i = 0; i < finding->line_count; i++)
    if (finding->lines[i] == line)
      return true;
  return false;
}
