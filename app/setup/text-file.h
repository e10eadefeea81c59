/* Reads text as it really arrives: UTF-8 with or without a BOM, UTF-16, GBK or Latin-1, with any
 * line ends. What comes out is UTF-8 with "\n". */
#pragma once

#include <glib.h>

/* Refuses a file of more than `max_bytes`, a whole number of MB, and one that isn't text. */
char *text_file_read(const char *path, size_t max_bytes, GError **error);

/* NULL if the bytes are not text. */
char *text_decode(const char *bytes, size_t size);
