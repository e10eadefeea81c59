/* The patterns that clang's errors are matched against. */
#include "guess/clang-errors.h"

#include <glib.h>

bool clang_error_is_about_toolkit(const char *message)
{
  return g_regex_match_simple(
      "in (namespace )?'(thrust|cub|cuda|cooperative_groups|cudaDeviceProp)\\b|"
      "for call to '(thrust|cub)::|"
      "(identifier|type name|template named) '(cuda(DevAttr|Graph|Tex|Surf|Occupancy|MemPool|Func|"
      "Stream(Begin|End|Attr)|Channel|Array|Bind|Launch[A-Z])|cu(rand|blas)|nvtx|texture'|_*half)|"
      "cannot jump from this goto|'\\w+_s'",
      message, G_REGEX_RAW, 0);
}

bool clang_error_needs_cxx20(const char *message)
{
  return g_regex_match_simple("'(concept|requires|consteval)'|'auto' not allowed in function|"
                              "'(span|bit_\\w+|ranges|source_location)' in namespace 'std'",
                              message, G_REGEX_RAW, 0);
}
