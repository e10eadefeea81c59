/* Launch brackets and void main as Visual Studio has them, and extern __shared__ scalars. */
#include "source/dialect.h"

#include <glib.h>
#include <stdbool.h>

static char *replace(const char *text, const char *pattern, const char *replacement)
{
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  char *replaced = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
  return replaced ? replaced : g_strdup(text);
}

char *dialect_respell(const char *source)
{
  /* The spaces are moved, not dropped, so that columns stay too. */
  g_autofree char *opened = replace(source, "(?<!operator)(?<!operator )<<( +)<", "<<<\\1");
  g_autofree char *closed = replace(opened, "(<<<[^;]*?)>>( +)>(\\s*\\()", "\\1>>>\\2\\3");
  g_autofree char *typed = replace(closed, "(?m)^void(\\s+main\\s*\\()", "int \\1");
  /* nvcc ignores the size of an extern __shared__ array. */
  g_autofree char *unsized =
      replace(typed, "(\\bextern\\s+__shared__\\s[\\w\\s]+)\\[[^\\]\\n]+\\](\\s*;)", "\\1[]\\2");
  return replace(unsized, "(?m)^([ \\t]+extern +__shared__ +)((?:\\w+ +)+)(\\w+) *;",
                 "\\1\\2" DIALECT_ALIAS_PREFIX "\\3[]; \\2&\\3 = " DIALECT_ALIAS_PREFIX "\\3[0];");
}

const char *dialect_implied_includes(const char *source)
{
  bool needs_more = g_regex_match_simple(
      "\\bstd::|namespace\\s+std\\b|\\b(M_PI|INFINITY|NAN|CLOCKS_PER_SEC)\\b|"
      "\\b(isnan|isinf|log10|fmod|sin|cos|time|clock)f?\\s*\\(|#\\s*include\\s*\"",
      source, G_REGEX_RAW, 0);
  return needs_more
             ? "#include <assert.h>\n#include <math.h>\n#include <time.h>\n#include <utility>\n"
             : "#include <assert.h>\n";
}

const char *dialect_standard(const char *source)
{
  bool is_newer =
      g_regex_match_simple("#\\s*include\\s*<(bit|concepts|numbers|ranges|source_location|span)>|"
                           "-std[= ]c\\+\\+2[03]|\\bconsteval\\s|>\\s*concept\\s+\\w+\\s*=",
                           source, G_REGEX_RAW, 0);
  return is_newer ? "-std=gnu++20" : "-std=gnu++17";
}
