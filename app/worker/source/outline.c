/* One pass over the text, counting braces. */
#include "source/outline.h"

#include <string.h>

static bool starts_directive(const char *text, size_t at)
{
  size_t before = at;
  while (before > 0 && strchr(" \t", text[before - 1]))
    before--;
  return text[at] == '#' && (before == 0 || text[before - 1] == '\n');
}

/* Returns where the code goes on: `at` itself, unless a comment, literal or directive starts there.
 */
static size_t skip_inert(const char *text, size_t at)
{
  if (text[at] == '/' && text[at + 1] == '*') {
    const char *end = strstr(text + at + 2, "*/");
    return end ? (size_t)(end - text) + 2 : strlen(text);
  }
  bool is_literal = text[at] == '"' || (text[at] == '\'' && !(at && g_ascii_isdigit(text[at - 1])));
  if (!is_literal && !starts_directive(text, at) && !(text[at] == '/' && text[at + 1] == '/'))
    return at;
  size_t end = at + 1;
  while (text[end] && text[end] != '\n' && !(is_literal && text[end] == text[at]))
    end += text[end] == '\\' && text[end + 1] ? 2 : 1;
  return end + (is_literal && text[end] == text[at]);
}

static bool head_matches(const char *text, size_t start, size_t end, const char *pattern)
{
  g_autofree char *head = g_strndup(text + start, end - start);
  return g_regex_match_simple(pattern, head, G_REGEX_RAW, 0);
}

typedef struct {
  Span span;
  bool is_open;
  int depth;
  bool is_function; /* it ends with its braces, and needs no semicolon */
} Scanner;

/* Returns whether the character ends the declaration. */
static bool take(Scanner *scanner, const char *text, size_t at)
{
  if (text[at] == '{' && scanner->depth == 0) {
    size_t start = scanner->span.start;
    scanner->is_open =
        !head_matches(text, start, at, "^((inline\\s+)?namespace\\b|extern\\s*\"C\"\\s*$)");
    scanner->is_function =
        head_matches(text, start, at,
                     "^(?!(typedef|struct|class|enum|union)\\b[^(]*$)[^=(]*(operator[^(]*)?\\(");
  }
  if (text[at] == '{' && scanner->is_open)
    scanner->depth++;
  if (text[at] == '}' && scanner->depth == 0)
    scanner->is_open = false;
  else if (text[at] == '}')
    return --scanner->depth == 0 && scanner->is_function;
  return text[at] == ';' && scanner->depth == 0;
}

bool outline_find(const char *text, unsigned line, Span *span)
{
  Scanner scanner = {0};
  unsigned current = 1;
  for (size_t at = 0; text[at];) {
    size_t next = skip_inert(text, at);
    if (next == at && !g_ascii_isspace(text[at])) {
      if (!scanner.is_open)
        scanner = (Scanner){.span = {.start = at, .first_line = current}, .is_open = true};
      bool ends = take(&scanner, text, at);
      if (ends && current >= line) {
        *span = scanner.span;
        span->end = at + 1;
        return span->first_line <= line;
      }
      scanner.is_open &= !ends;
    }
    for (next = MAX(next, at + 1); at < next; at++)
      current += text[at] == '\n';
  }
  return false;
}

char *outline_name(const char *text, Span span)
{
  g_autofree char *declaration = g_strndup(text + span.start, span.end - span.start);
  g_autoptr(GRegex) name =
      g_regex_new("\\b(?!__\\w+__)([A-Za-z_]\\w*)\\s*[(={;\\[]", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(name, declaration, 0, &match) ? g_match_info_fetch(match, 1)
                                                     : g_strdup("a declaration");
}

void outline_blank(char *text, Span span)
{
  for (size_t at = span.start; at < span.end;) {
    size_t next = MAX(skip_inert(text, at), at + 1);
    if (starts_directive(text, at))
      at = next;
    for (; at < next; at++)
      text[at] = text[at] == '\n' ? '\n' : ' ';
  }
}

char *outline_without_comments(const char *text)
{
  char *code = g_strdup(text);
  for (size_t at = 0; text[at];) {
    size_t end = skip_inert(text, at);
    if (text[at] == '/')
      for (size_t i = at; i < end; i++)
        code[i] = text[i] == '\n' ? '\n' : ' ';
    at = MAX(end, at + 1);
  }
  return code;
}
