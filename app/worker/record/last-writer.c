/* Finds the last store to one address, so that a wrong value can be followed across blocks. */
#include "record/recorders.h"

static bool is_watching(const Scope *scope)
{
  const RunOptions *options = scope->launch->options;
  return options->watch && scope->launch->number < options->watch_before;
}

static void find_stores(const Scope *scope, const Batch *batch)
{
  FOR_EACH_ENTRY (at, batch)
    if (at.entry->kind == LOG_STORE && at.entry->address == scope->launch->options->watch &&
        entry_reaches_memory(at.entry))
      scope->launch->seen->last_writer = cursor_occurrence(scope, &at);
}

const Listener last_writer_recorder = {
    .wants = HOLDS_ENTRY(LOG_STORE),
    .launch_start = is_watching,
    .batch = find_stores,
};
