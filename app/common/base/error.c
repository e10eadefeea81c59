/* The one GError domain. */
#include "base/error.h"

#include <string.h>

GQuark upsweep_error_quark(void)
{
  return g_quark_from_static_string("upsweep-error");
}

int error_quote_length(const char *text, size_t most)
{
  size_t length = strnlen(text, most);
  while (length > 0 && (text[length] & 0xc0) == 0x80)
    length--;
  return (int)length;
}

bool error_refuse(GError **error, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, valid);
  return false;
}
