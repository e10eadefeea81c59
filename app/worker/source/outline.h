/* Finds the outermost declaration around a line, in text that doesn't compile. It only matches
 * brackets, outside comments, literals and preprocessor lines; namespaces are looked into. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  size_t start, end; /* bytes */
  unsigned first_line;
} Span;

/* False if there is none, as on a preprocessor line or after unbalanced brackets. */
bool outline_find(const char *text, unsigned line, Span *span);

/* What the declaration declares, as well as can be told. Free the result. */
char *outline_name(const char *text, Span span);

/* Turns the span into spaces. Line ends and preprocessor lines stay. */
void outline_blank(char *text, Span span);

/* A copy with spaces for its comments, but for those on preprocessor lines. */
char *outline_without_comments(const char *text);
