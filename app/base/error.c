/* The one GError domain. */
#include "base/error.h"

GQuark upsweep_error_quark(void)
{
  return g_quark_from_static_string("upsweep-error");
}

bool error_refuse(GError **error, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error,
                    g_error_new_valist(UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, format, arguments));
  va_end(arguments);
  return false;
}
