/* Replaces each name in <<< >>> by its definition, or by n if it names a size. */
#include "source/written-launch.h"

#include "setup/expression.h"
#include "source/launch-text.h"

#include <string.h>

enum { MAX_EXPANSIONS = 6, MAX_EXPRESSION_BYTES = 200 };

static char *definition_of(const char *source, const char *name)
{
  if (g_regex_match_simple("^(n|len|length|size|count|(num|array|arr|input)_?(elements|elems|size|"
                           "length|len|items))$",
                           name, G_REGEX_CASELESS, 0))
    return g_strdup("n");
  g_autofree char *pattern = g_strdup_printf(
      "(?|#\\s*define\\s+%s[ "
      "\\t]+([^\\n]*?)\\s*(?://|/\\*|$)|\\bdim3\\s+%s\\s*\\(([^;]*?)(?:,\\s*1\\s*)*\\)\\s*;|"
      "\\b(?:int|unsigned|size_t|uint|auto|dim3)\\s+%s\\s*=\\s*([^;]*);)",
      name, name, name);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, source, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static gboolean expand_name(const GMatchInfo *match, GString *result, void *source)
{
  g_autofree char *name = g_match_info_fetch(match, 0);
  g_autofree char *definition = definition_of(source, name);
  bool is_plain = !definition || g_regex_match_simple("^\\w+$", definition, G_REGEX_RAW, 0);
  g_string_append_printf(result, is_plain ? "%s" : "(%s)", definition ? definition : name);
  return FALSE;
}

static char *expand(const char *source, const char *expression)
{
  g_autoptr(GRegex) names = g_regex_new("\\b[A-Za-z_]\\w*\\b(?!\\s*\\()", G_REGEX_RAW, 0, NULL);
  g_autofree char *text = g_strstrip(g_strdup(expression));
  for (int round = 0; round < MAX_EXPANSIONS && strlen(text) <= MAX_EXPRESSION_BYTES; round++) {
    if (expression_evaluate(text, SETUP_DEFAULT_N, &(int64_t){0}, NULL))
      return g_steal_pointer(&text);
    char *expanded = g_regex_replace_eval(names, text, -1, 0, 0, expand_name, (void *)source, NULL);
    g_free(text);
    text = expanded;
  }
  return NULL;
}

bool written_launch_find(const char *source, const char *kernel, LaunchOptions *shape)
{
  g_auto(LaunchText) launch = {0};
  if (!launch_text_find(source, kernel, &launch))
    return false;
  g_auto(GStrv) parts = g_strsplit(launch.configuration, ",", -1);
  if (g_strv_length(parts) < 2)
    return false;
  *shape = (LaunchOptions){expand(source, parts[0]), expand(source, parts[1]),
                           expand(source, parts[2] ? parts[2] : "0"), NULL};
  return shape->grid && shape->block && shape->shared;
}
