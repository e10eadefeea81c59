/* Matches a launch, with its brackets spaced or not. */
#include "source/launch-text.h"

#include "base/text-file.h"
#include "source/outline.h"

#include <string.h>

bool launch_text_find(const char *source, const char *kernel, LaunchText *launch)
{
  g_autofree char *name =
      kernel ? g_regex_escape_string(kernel, (int)strcspn(kernel, "<")) : g_strdup("\\w+");
  g_autofree char *pattern =
      g_strdup_printf("\\b(%s)\\s*(?:<[^<>;]*>\\s*)?<<\\s*<([^;]*?)>>\\s*>\\s*\\(", name);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autofree char *code = outline_without_comments(source);
  g_autoptr(GMatchInfo) match = NULL;
  int start = 0;
  if (!g_regex_match(regex, code, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL))
    return false;
  *launch = (LaunchText){g_match_info_fetch(match, 1), g_match_info_fetch(match, 2),
                         text_line_at(source, start)};
  return true;
}

void launch_text_clear(LaunchText *launch)
{
  g_clear_pointer(&launch->kernel, g_free);
  g_clear_pointer(&launch->configuration, g_free);
}
