/* Reads the list of --sizes, such as "1,8,100..110". */
#pragma once

#include <glib.h>

enum { SIZE_LIST_MAX = 4096 };

/* An ascending array of int64_t, with no size twice. */
GArray *size_list_parse(const char *text, GError **error);
