/* Reads a file of bounded size, and works out its encoding. */
#include "setup/text-file.h"

#include "base/error.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Accented letters stand among ASCII ones; Chinese comes in runs of two bytes a character. */
static bool looks_chinese(const char *bytes, size_t size)
{
  int run = 0;
  for (size_t i = 0; i < size && run < 4; i++)
    run = (unsigned char)bytes[i] >= 0x80 ? run + 1 : 0;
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

static char *to_utf8(const char *bytes, size_t size)
{
  const char *wide = wide_encoding(bytes, size);
  if (wide)
    return convert(bytes, size, wide);
  if (g_utf8_validate_len(bytes, size, NULL))
    return g_strndup(bytes, size);
  char *text = looks_chinese(bytes, size) ? convert(bytes, size, "GBK") : NULL;
  if (!text)
    text = convert(bytes, size, "WINDOWS-1252");
  return text ? text : convert(bytes, size, "ISO-8859-1");
}

char *text_decode(const char *bytes, size_t size)
{
  static const char bom[] = "\xef\xbb\xbf";
  size_t skipped = size >= strlen(bom) && memcmp(bytes, bom, strlen(bom)) == 0 ? strlen(bom) : 0;
  char *text = to_utf8(bytes + skipped, size - skipped);
  if (!text)
    return NULL;
  char *to = text;
  for (const char *from = text + (g_str_has_prefix(text, bom) ? strlen(bom) : 0); *from; from++) {
    if (*from != '\r')
      *to++ = *from;
    else if (from[1] != '\n')
      *to++ = '\n';
  }
  *to = '\0';
  return text;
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

char *text_file_read(const char *path, size_t max_bytes, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(GString) bytes = g_string_new(NULL);
  int failure = read_bounded(path, max_bytes, bytes);
  if (failure) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, "Cannot read %s: %s.", name,
                g_strerror(failure));
    return NULL;
  }
  if (bytes->len > max_bytes) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT, "%s is larger than the limit of %zu MB.",
                name, max_bytes >> 20);
    return NULL;
  }
  char *text = text_decode(bytes->str, bytes->len);
  if (!text)
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, "%s is not a text file.", name);
  return text;
}
