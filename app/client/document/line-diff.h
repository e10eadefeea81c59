/* Which lines of a text are new, compared with an earlier text. */
#pragma once

#include <glib.h>

/* Lines of `after`, as uint32_t from 1, ascending. Where lines were only removed, a neighbour that
 * is not blank stands for them. Free it with g_array_unref(). */
GArray *line_diff(const char *before, const char *after);
