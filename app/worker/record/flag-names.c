/* The compiler leaves only the number, so the name is looked for on the line of the store. */
#include "record/flag-names.h"

#include <stdlib.h>
#include <string.h>

static bool value_of(const Definition *definition, uint64_t *value)
{
  *value = definition->enumerator;
  if (definition->enumeration)
    return true;
  char *end = NULL;
  if (definition->is_global && definition->value && definition->value->len == 1)
    *value = strtoull(tokens_all(definition->value).first->text, &end, 0);
  return end && !end[strspn(end, "uUlL")];
}

static void add_name(Trace *trace, uint32_t buffer, uint64_t value, const char *name)
{
  for (unsigned i = 0; i < trace->flag_names->len; i++)
    if (trace_flag_name(trace, i)->buffer == buffer && trace_flag_name(trace, i)->value == value)
      return;
  g_array_append_val(trace->flag_names, ((FlagName){buffer, value, trace_keep(trace, name)}));
}

/* The rest of its enumeration names the values that are never stored, such as the first. */
static void name_store(Trace *trace, SourceFacts *source, const Event *store)
{
  const SourceIndex *index = source_facts_index(source);
  uint32_t buffer = trace_array(trace, store->array)->buffer;
  for (const Token *token = tokens_all(source_facts_tokens(source)).first; token->text; token++) {
    const Definition *named = token->is_name && token->line == store->line
                                  ? source_index_find(index, token->text, store->line)
                                  : NULL;
    uint64_t value = 0;
    if (!named || !value_of(named, &value) || value != store->value)
      continue;
    add_name(trace, buffer, value, named->name);
    for (unsigned i = 0; named->enumeration && i < index->definitions->len; i++) {
      const Definition *other = &g_array_index(index->definitions, Definition, i);
      if (other->enumeration == named->enumeration)
        add_name(trace, buffer, other->enumerator, other->name);
    }
  }
}

void flag_names_write(Trace *trace, SourceFacts *source)
{
  enum { MAX_STORES = 256 };
  for (unsigned i = 0, stores = 0; i < trace->events->len && stores < MAX_STORES; i++) {
    const Event *event = trace_event(trace, i);
    if (event->kind != EVENT_STORE || !(event->flags & (EVENT_VOLATILE | EVENT_ATOMIC)) ||
        event->operand[0] != NONE || trace_array(trace, event->array)->space != SPACE_GLOBAL)
      continue;
    name_store(trace, source, event);
    stores++;
  }
}
