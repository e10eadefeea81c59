/* Finds what a web page or a word processor did to code: curly quotes, dashes for minus signs, and
 * non-breaking or invisible spaces. In comments, strings and `#if 0` they are left alone. */
#pragma once

#include "setup/setup.h"

/* Fails as a compiler would, with a diagnostic for each of the first damaged lines. */
bool typography_check(const Source *source, GError **error);

/* The source with plain characters in their place, or NULL if it has none. */
char *typography_repair(const char *source);
