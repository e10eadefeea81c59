/* Reads a file of bounded size, works out its format, and writes text back in that format. */
#include "base/text-file.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define BOM "\xef\xbb\xbf"

/* Accented letters stand among ASCII ones; Chinese comes in runs of two bytes a character. A run of
 * 0xa0 is Latin-1's non-breaking spaces, as a web page indents with. */
static bool looks_chinese(const char *bytes, size_t size)
{
  int run = 0;
  for (size_t i = 0; i < size && run < 4; i++)
    run = (unsigned char)bytes[i] > 0x80 && bytes[i] != '\xa0' ? run + 1 : 0;
  return run == 4;
}

static const char *wide_encoding(const char *bytes, size_t size)
{
  if (size < 2)
    return NULL;
  if (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1]))
    return "UTF-16LE";
  if (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1]))
    return "UTF-16BE";
  return NULL;
}

static char *convert(const char *bytes, size_t size, const char *encoding)
{
  size_t length = 0;
  char *text = g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &length, NULL);
  if (text && strlen(text) != length)
    g_clear_pointer(&text, g_free);
  return text;
}

static char *to_utf8(const char *bytes, size_t size, const char **encoding)
{
  *encoding = wide_encoding(bytes, size);
  if (*encoding)
    return convert(bytes, size, *encoding);
  *encoding = "UTF-8";
  if (g_utf8_validate_len(bytes, size, NULL))
    return g_strndup(bytes, size);
  static const char *const narrow[] = {"GBK", "WINDOWS-1252", "ISO-8859-1"};
  char *text = NULL;
  for (size_t i = looks_chinese(bytes, size) ? 0 : 1; !text && i < G_N_ELEMENTS(narrow); i++)
    text = convert(bytes, size, *encoding = narrow[i]);
  return text;
}

/* Copies `from` over `to` with "\n" for every line end, and returns the commonest one. */
static const char *unify_line_ends(char *to, const char *from)
{
  size_t lf = 0;
  size_t crlf = 0;
  size_t cr = 0;
  for (; *from; from++) {
    if (from[0] == '\r' && from[1] == '\n') {
      crlf++;
      from++;
    } else {
      lf += *from == '\n';
      cr += *from == '\r';
    }
    *to++ = *from == '\r' ? '\n' : *from;
  }
  *to = '\0';
  if (lf >= MAX(crlf, cr))
    return "\n";
  return crlf >= cr ? "\r\n" : "\r";
}

char *text_decode_format(const char *bytes, size_t size, TextFormat *format)
{
  size_t skipped = size >= strlen(BOM) && memcmp(bytes, BOM, strlen(BOM)) == 0 ? strlen(BOM) : 0;
  char *text = to_utf8(bytes + skipped, size - skipped, &format->encoding);
  if (!text)
    return NULL;
  const char *start = text;
  while (g_str_has_prefix(start, BOM))
    start += strlen(BOM);
  format->has_bom = skipped || start > text;
  format->line_end = unify_line_ends(text, start);
  return text;
}

char *text_decode(const char *bytes, size_t size)
{
  return text_decode_format(bytes, size, &(TextFormat){0});
}

/* Stops soon after `max_bytes`, as a pipe or a device may have no end. Returns an errno, or 0. */
static int read_bounded(const char *path, size_t max_bytes, GString *bytes)
{
  FILE *file = fopen(path, "rbe");
  if (!file)
    return errno;
  char chunk[1 << 16];
  while (bytes->len <= max_bytes && !feof(file) && !ferror(file))
    g_string_append_len(bytes, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
  int failure = ferror(file) ? errno : 0;
  fclose(file);
  return failure;
}

char *text_file_load(const char *path, size_t max_bytes, TextFormat *format, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(GString) bytes = g_string_new(NULL);
  int failure = read_bounded(path, max_bytes, bytes);
  if (failure) {
    error_refuse(error, "Cannot read %s: %s.", name, g_strerror(failure));
    return NULL;
  }
  if (bytes->len > max_bytes) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT, "%s is larger than the limit of %zu MB.",
                name, max_bytes >> 20);
    return NULL;
  }
  char *text = text_decode_format(bytes->str, bytes->len, format);
  if (!text)
    error_refuse(error, "%s is not a text file.", name);
  return text;
}

char *text_file_read(const char *path, size_t max_bytes, GError **error)
{
  return text_file_load(path, max_bytes, &(TextFormat){0}, error);
}

unsigned text_line_at(const char *text, size_t offset)
{
  unsigned line = 1;
  for (size_t i = 0; i < offset; i++)
    line += text[i] == '\n';
  return line;
}

static void refuse_character(const char *text, const char *encoding, GError **error)
{
  size_t good = 0;
  g_free(g_convert(text, -1, encoding, "UTF-8", &good, NULL, NULL));
  unsigned line = text_line_at(text, good);
  g_set_error(error, G_CONVERT_ERROR, G_CONVERT_ERROR_ILLEGAL_SEQUENCE,
              "Line %u has \"%.*s\", which the file's encoding, %s, cannot hold.", line,
              (int)(g_utf8_next_char(text + good) - (text + good)), text + good, encoding);
}

GBytes *text_encode(const char *text, TextFormat format, GError **error)
{
  bool is_wide = g_str_has_prefix(format.encoding, "UTF-16");
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  g_autofree char *joined = g_strjoinv(format.line_end, lines);
  g_autofree char *whole = g_strconcat(format.has_bom && is_wide ? BOM : "", joined, NULL);
  size_t size = 0;
  g_autofree char *converted = g_convert(whole, -1, format.encoding, "UTF-8", NULL, &size, NULL);
  if (!converted) {
    refuse_character(text, format.encoding, error);
    return NULL;
  }
  GString *bytes = g_string_new(format.has_bom && !is_wide ? BOM : "");
  return g_string_free_to_bytes(g_string_append_len(bytes, converted, (gssize)size));
}

bool text_file_write(const char *path, const char *text, TextFormat format, GError **error)
{
  g_autoptr(GBytes) bytes = text_encode(text, format, error);
  if (!bytes)
    return false;
  g_autofree char *cause = file_replace(path, bytes);
  g_autofree char *name = g_filename_display_name(path);
  return !cause || error_refuse(error, "Cannot save %s: %s.", name, cause);
}
