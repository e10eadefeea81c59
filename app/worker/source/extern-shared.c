/* Uses a pattern, since loading libclang would slow down every kernel that has such an array. */
#include "source/extern-shared.h"

#include <glib.h>
#include <string.h>

#define QUALIFIER "(?:extern|__shared__|volatile)"
#define INTEGER "(?:(?:un)?signed|short|long|u?int|(?:std::)?(?:u?int(?:16|32|64)_t|size_t))"

bool extern_shared_find_sign(const char *text, const char *name, ScalarType *type)
{
  g_autofree char *escaped = g_regex_escape_string(name, -1);
  g_autofree char *pattern = g_strconcat(
      "\\b__shared__\\s+((?:(?:" QUALIFIER "|" INTEGER ")\\s+)+)", escaped, "\\s*\\[\\s*\\]", NULL);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!regex || !g_regex_match(regex, text, 0, &match))
    return false;
  g_autofree char *words = g_match_info_fetch(match, 1);
  bool is_unsigned = strstr(words, "unsigned") || strstr(words, "uint") || strstr(words, "size_t");
  static const ScalarType pairs[][2] = {
      {TYPE_I16, TYPE_U16}, {TYPE_I32, TYPE_U32}, {TYPE_I64, TYPE_U64}};
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
    if (*type == pairs[i][0] || *type == pairs[i][1])
      *type = pairs[i][is_unsigned];
  return true;
}
