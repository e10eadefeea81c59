/* The one GError domain. */
#include "base/error.h"

GQuark upsweep_error_quark(void)
{
  return g_quark_from_static_string("upsweep-error");
}
