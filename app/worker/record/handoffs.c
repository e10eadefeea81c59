/* Merges a block's accesses into one row for each array, direction and source. */
#include "record/handoffs.h"

#include "record/recorders.h"

enum { MAX_ROWS_A_BLOCK = 128 };

typedef struct {
  GArray *rows; /* Handoff; NULL if this block's are not kept */
} BlockHandoffs;

static bool has_view(const Scope *scope)
{
  return scope->launch->options->view.launch != NONE;
}

static void start_block(const Scope *scope)
{
  View view = scope->launch->options->view;
  int64_t number = scope->block->number;
  bool is_near_view =
      scope->launch->number == view.launch && ABS(number - view.block) <= TRACE_HANDOFF_NEIGHBOURS;
  if (!is_near_view && number >= TRACE_MAX_HANDOFF_BLOCKS)
    return;
  ((BlockHandoffs *)scope->block_state)->rows = g_array_new(FALSE, FALSE, sizeof(Handoff));
  scope->block->wants_writers = true;
}

static void add_access(const Scope *scope, GArray *rows, const LogEntry *entry, int64_t from_block)
{
  const Memory *memory = scope->launch->memory;
  const Op *op = program_op(memory->program, entry->site);
  const Region *region = memory_find(memory, entry->address);
  int64_t index = region_index(region, entry->address);
  Handoff added = {.launch = scope->launch->number,
                   .block = scope->block->number,
                   .from_block = entry->kind == LOG_STORE ? NONE : from_block,
                   .buffer = address_array(entry->address),
                   .array = region->name,
                   .index_min = index,
                   .index_max = index,
                   .length = region_length(region),
                   .is_write = entry->kind == LOG_STORE,
                   .is_flag = op->code == OP_ATOMIC || op->polls,
                   .type = region->type,
                   .last = {entry->value, entry->summary}};
  for (unsigned i = rows->len; i-- > 0;) {
    Handoff *row = &g_array_index(rows, Handoff, i);
    if (row->buffer == added.buffer && row->is_write == added.is_write &&
        row->from_block == added.from_block) {
      added.index_min = MIN(row->index_min, index);
      added.index_max = MAX(row->index_max, index);
      *row = added;
      return;
    }
  }
  if (rows->len < MAX_ROWS_A_BLOCK)
    g_array_append_val(rows, added);
}

static void add_batch(const Scope *scope, const Batch *batch)
{
  GArray *rows = ((BlockHandoffs *)scope->block_state)->rows;
  if (!rows)
    return;
  FOR_EACH_ENTRY (at, batch)
    if (entry_reaches_memory(at.entry) && at.entry->mapped == MAPPED_GLOBAL)
      add_access(scope, rows, at.entry, batch->writers[at.position - batch->position]);
}

static void merge_block(const Scope *scope)
{
  g_autoptr(GArray) rows = ((BlockHandoffs *)scope->block_state)->rows;
  GArray *all = scope->launch->seen->handoffs;
  if (rows && all->len + rows->len <= TRACE_MAX_HANDOFFS)
    g_array_append_vals(all, rows->data, rows->len);
}

const Listener handoff_recorder = {
    .block_state_size = sizeof(BlockHandoffs),
    .wants = HOLDS_ENTRY(LOG_LOAD) | HOLDS_ENTRY(LOG_STORE),
    .launch_start = has_view,
    .block_start = start_block,
    .batch = add_batch,
    .merge = merge_block,
};

bool handoffs_find_short_launch(const GArray *rows, const GArray *launches, uint32_t buffer,
                                int64_t index, int32_t after, int32_t before, Handoff *found)
{
  for (int32_t launch = after + 1; launch < before && rows->len < TRACE_MAX_HANDOFFS / 2;
       launch++) {
    *found = (Handoff){.launch = launch, .index_min = INT64_MAX, .index_max = NONE};
    for (unsigned i = 0; i < rows->len; i++) {
      const Handoff *row = &g_array_index(rows, Handoff, i);
      if (row->launch != launch || row->buffer != buffer || !row->is_write)
        continue;
      found->index_min = MIN(found->index_min, row->index_min);
      found->index_max = MAX(found->index_max, row->index_max);
    }
    /* Only with every block on record is it known what the launch did not write. */
    if (found->index_max != NONE && found->index_max < index &&
        g_array_index(launches, Launch, launch).blocks_run <= TRACE_MAX_HANDOFF_BLOCKS)
      return true;
  }
  return false;
}

static int compare_rows(const void *a_pointer, const void *b_pointer)
{
  const Handoff *a = a_pointer;
  const Handoff *b = b_pointer;
  return a->launch != b->launch ? a->launch - b->launch
                                : (a->block > b->block) - (a->block < b->block);
}

void handoffs_write(GArray *rows, Trace *trace)
{
  g_array_sort(rows, compare_rows);
  for (unsigned i = 0; i < rows->len; i++) {
    Handoff row = g_array_index(rows, Handoff, i);
    row.array = trace_keep(trace, row.array);
    /* A store of a flag doesn't show that it is one, but the loop that waits for it does. */
    for (unsigned k = 0; !row.is_flag && k < MIN(rows->len, 4 * MAX_ROWS_A_BLOCK); k++)
      row.is_flag = g_array_index(rows, Handoff, k).is_flag &&
                    g_array_index(rows, Handoff, k).buffer == row.buffer;
    g_array_append_val(trace->handoffs, row);
  }
}
