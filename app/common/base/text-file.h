/* Reads text as it really arrives: UTF-8 with or without a BOM, UTF-16, GBK or Latin-1, with any
 * line ends. What comes out is UTF-8 with "\n". */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How a file spells its text. The strings are static. */
typedef struct {
  const char *encoding; /* as iconv names it */
  const char *line_end; /* the commonest, if the file mixes them */
  bool has_bom;
} TextFormat;

#define TEXT_FORMAT_PLAIN ((TextFormat){"UTF-8", "\n", false})

/* Refuses a file of more than `max_bytes`, a whole number of MB, and one that isn't text. */
char *text_file_read(const char *path, size_t max_bytes, GError **error);
char *text_file_load(const char *path, size_t max_bytes, TextFormat *format, GError **error);

/* Saves as file_replace() does. A character that the encoding lacks gives a G_CONVERT_ERROR that
 * names its line. */
bool text_file_write(const char *path, const char *text, TextFormat format, GError **error);

/* NULL if the bytes are not text. */
char *text_decode(const char *bytes, size_t size);
char *text_decode_format(const char *bytes, size_t size, TextFormat *format);

/* The bytes that text_file_write() would write. */
GBytes *text_encode(const char *text, TextFormat format, GError **error);

/* The line, from 1, that the byte at `offset` is on. */
unsigned text_line_at(const char *text, size_t offset);
