/* Asks libclang once. */
#include "compile/source-facts.h"

const GArray *source_facts_tokens(SourceFacts *facts)
{
  if (!facts->tokens)
    facts->tokens = tokens_read(facts->source.text);
  return facts->tokens;
}

const SourceIndex *source_facts_index(SourceFacts *facts)
{
  if (!facts->index)
    facts->index = clang_index(&facts->source);
  return facts->index;
}

void source_facts_clear(SourceFacts *facts)
{
  source_clear(&facts->source);
  g_clear_pointer(&facts->tokens, g_array_unref);
  g_clear_pointer(&facts->index, source_index_free);
}
