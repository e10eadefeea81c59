/* Follows a launch's grid back through its function, for as long as it is a variable that is set in
 * one place only. Host code keeps no log from which to tell more. */
#include "source/grid-origin.h"

#include "source/launch.h"

enum { MAX_HOPS = 4 };

char *grid_origin_find(const GArray *tokens, const SourceIndex *index, const char *kernel,
                       unsigned *line)
{
  const Token *from = tokens_all(tokens).first;
  while (from->text && from->line < *line)
    from++;
  SourceLaunch launch;
  TokenRange value;
  if (!source_launch_find(tokens, from, kernel, &launch) || launch.kernel->line != *line ||
      !tokens_split(launch.configuration, &value, 1))
    return NULL;

  const char *name = NULL;
  for (int hop = 0; hop < MAX_HOPS && value.first + 1 == value.end; hop++) {
    const Definition *variable = source_index_find(index, value.first->text, *line);
    if (!variable || variable->is_global || !variable->value || variable->value_line > *line ||
        !tokens_split(tokens_all(variable->value), &value, 1))
      break;
    name = variable->name;
    *line = variable->value_line;
  }
  g_autofree char *text = tokens_join(value);
  return name ? g_strdup_printf("%s = %s", name, text) : g_steal_pointer(&text);
}
