/* Follows a launch's grid back through the text of its function, for as long as it is a variable
 * that is set in one place only. Host code keeps no log from which to tell more. */
#include "source/grid-origin.h"

#include "base/text-file.h"
#include "source/launch-text.h"
#include "source/outline.h"

#include <string.h>

enum { MAX_HOPS = 4 };

/* The text up to the first comma, semicolon or closing bracket that is not inside brackets. */
static char *first_expression(const char *text)
{
  GString *expression = g_string_new(NULL);
  for (int depth = 0; *text && (depth || !strchr(",;)}", *text)); text++) {
    depth += (strchr("({[", *text) != NULL) - (strchr(")}]", *text) != NULL);
    if (!g_ascii_isspace(*text) || !g_ascii_isspace(text[1]))
      g_string_append_c(expression, g_ascii_isspace(*text) ? ' ' : *text);
  }
  return g_strstrip(g_string_free(expression, FALSE));
}

/* The offset in `function` of the one value that the variable is ever given, or 0. */
static int find_only_value(const char *function, const char *name)
{
  g_autofree char *pattern =
      g_strdup_printf("(?<![\\w.>])%s\\s*(=(?!=)|[({])|"
                      "\\b%s(?:\\.\\w)?\\s*(?:\\+\\+|--|(?:[-+*/%%&|^]|<<|>>)?=(?!=))|"
                      "(?:\\+\\+|--|[(,]\\s*&)\\s*%s\\b",
                      name, name, name);
  g_autoptr(GRegex) change = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int value = 0;
  if (!g_regex_match(change, function, 0, &match) ||
      !g_match_info_fetch_pos(match, 1, NULL, &value))
    return 0;
  return value < 0 || g_match_info_next(match, NULL) ? 0 : value;
}

static const char *start_of_line(const char *text, unsigned line)
{
  while (text && --line)
    text = strchr(text, '\n') ? strchr(text, '\n') + 1 : NULL;
  return text;
}

char *grid_origin_find(const char *source, const char *kernel, unsigned *line)
{
  g_autofree char *code = outline_without_comments(source);
  const char *start = *line ? start_of_line(code, *line) : NULL;
  g_auto(LaunchText) launch = {0};
  Span span;
  if (!start || !launch_text_find(start, kernel, &launch) || launch.line != 1 ||
      !outline_find(code, *line, &span))
    return NULL;

  code[span.end] = '\0';
  const char *body = strchr(code + span.start, '{');
  g_autofree char *value = first_expression(launch.configuration);
  char *origin = g_strdup(value);
  for (int hop = 0; body && hop < MAX_HOPS; hop++) {
    int at = g_regex_match_simple("^[A-Za-z_]\\w*$", value, G_REGEX_RAW, 0)
                 ? find_only_value(body, value)
                 : 0;
    if (!at || body + at > start + strcspn(start, "\n"))
      break;
    g_autofree char *name = value;
    value = first_expression(body + at);
    g_free(origin);
    origin = g_strdup_printf("%s = %s", name, value);
    *line = text_line_at(code, body + at - code);
  }
  return origin;
}
