/* Names findings and joins their words. */
#include "trace/finding.h"

#include <glib.h>
#include <string.h>

const char *finding_kind_name(FindingKind kind)
{
  static const char *const names[FINDING_KIND_COUNT] = {
      [FINDING_OUT_OF_BOUNDS] = "out-of-bounds",
      [FINDING_RACE] = "race",
      [FINDING_UNINITIALIZED_READ] = "uninitialized-read",
      [FINDING_BARRIER_DIVERGENCE] = "barrier-divergence",
      [FINDING_WARP_MASK] = "warp-mask",
      [FINDING_LOCKSTEP] = "lockstep",
      [FINDING_INVALID_LAUNCH] = "invalid-launch",
      [FINDING_NULL_POINTER] = "null-pointer",
      [FINDING_HOST_POINTER] = "host-pointer",
      [FINDING_DEVICE_POINTER] = "device-pointer",
      [FINDING_USE_AFTER_FREE] = "use-after-free",
      [FINDING_BAD_COPY] = "bad-copy",
      [FINDING_BAD_FREE] = "bad-free",
      [FINDING_ALLOCATION_FAILED] = "allocation-failed",
      [FINDING_LEAK] = "leak",
      [FINDING_MISALIGNED] = "misaligned",
      [FINDING_DIVISION_BY_ZERO] = "division-by-zero",
      [FINDING_ASSERT] = "assert",
      [FINDING_NO_PROGRESS] = "no-progress",
      [FINDING_WRONG_RESULT] = "wrong-result",
  };
  return names[kind];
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

void finding_add_line(Finding *finding, uint32_t line)
{
  uint32_t at = 0;
  while (at < finding->line_count && finding->lines[at] < line)
    at++;
  bool known = at < finding->line_count && finding->lines[at] == line;
  if (line == 0 || known || finding->line_count == FINDING_MAX_LINES)
    return;
  memmove(&finding->lines[at + 1], &finding->lines[at], (finding->line_count - at) * sizeof line);
  finding->lines[at] = line;
  finding->line_count++;
}
