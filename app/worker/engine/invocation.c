/* Makes the contents of array arguments. */
#include "engine/invocation.h"

#include "setup/input.h"

#include <string.h>

uint64_t invocation_scanned_bytes(const Invocation *invocation, const Argument *array)
{
  return MIN(invocation->data.n, array->value) * type_size(array->type);
}

GBytes *invocation_contents(const Invocation *invocation, const Argument *array, GError **error)
{
  int64_t count = argument_is_input(array) ? MIN(invocation->data.n, array->value) : 0;
  g_autoptr(GArray) values =
      count ? input_values(invocation->data.input, array->type, count, error) : NULL;
  if (count && !values)
    return NULL;
  size_t size = type_size(array->type);
  uint8_t *bytes = g_malloc0((array->value * size) + 1);
  for (int64_t i = 0; i < count; i++)
    memcpy(bytes + (i * size), &g_array_index(values, uint64_t, i), size);
  return g_bytes_new_take(bytes, array->value * size);
}
