/* Reads the trace's handoffs block by block. */
#include "counts/traffic.h"

enum { MAX_DESCRIBED_ROWS = 10 };

static guint count_rows_before(const Trace *trace, BlockAt at)
{
  guint low = 0;
  guint high = trace->handoffs->len;
  while (low < high) {
    guint middle = low + ((high - low) / 2);
    const Handoff *row = trace_handoff(trace, middle);
    if (row->launch < at.launch || (row->launch == at.launch && row->block < at.block))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Traffic traffic_between(const Trace *trace, BlockAt from, BlockAt to)
{
  guint first = count_rows_before(trace, from);
  guint end = count_rows_before(trace, to);
  return end > first ? (Traffic){trace_handoff(trace, first), end - first} : (Traffic){0};
}

Traffic traffic_of_block(const Trace *trace, BlockAt at)
{
  return traffic_between(trace, at, (BlockAt){at.launch, at.block + 1});
}

static Traffic traffic_of_launch(const Trace *trace, int32_t launch)
{
  return traffic_between(trace, (BlockAt){launch, 0}, (BlockAt){launch + 1, 0});
}

static bool is_one_cell_a_block(Traffic all, uint32_t buffer)
{
  for (guint i = 0; i < all.count; i++)
    if (all.rows[i].buffer == buffer && all.rows[i].index_min != all.rows[i].index_max)
      return false;
  return true;
}

int traffic_find_sums(const Trace *trace, int32_t launch, bool written, SumArray *found)
{
  Traffic all = traffic_of_launch(trace, launch);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  int count = 0;
  for (guint i = 0; i < all.count && count < MAX_SUM_ARRAYS; i++) {
    const Handoff *row = &all.rows[i];
    if (row->is_write == written && !row->is_flag && row->from_block == NONE &&
        g_hash_table_add(seen, GUINT_TO_POINTER(row->buffer)) &&
        is_one_cell_a_block(all, row->buffer))
      found[count++] = (SumArray){row->buffer, row->array};
  }
  return count;
}

const Handoff *traffic_tile(Traffic traffic)
{
  const Handoff *best = NULL;
  for (guint i = 0; i < traffic.count; i++) {
    const Handoff *row = &traffic.rows[i];
    int64_t span = row->index_max - row->index_min;
    if (span == 0 || row->is_flag)
      continue;
    if (!best || row->is_write > best->is_write ||
        (row->is_write == best->is_write && span > best->index_max - best->index_min))
      best = row;
  }
  return best;
}

bool traffic_is_look_back(const Handoff *row, bool counts_flags)
{
  return row->from_block != NONE && row->from_block != row->block &&
         (counts_flags || !row->is_flag);
}

bool traffic_has_look_back(const Trace *trace, int32_t launch, bool counts_flags)
{
  Traffic all = traffic_of_launch(trace, launch);
  for (guint i = 0; i < all.count; i++)
    if (traffic_is_look_back(&all.rows[i], counts_flags))
      return true;
  return false;
}

Phrase traffic_name_predecessors(Traffic traffic, bool counts_flags)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
  int64_t low = INT64_MAX;
  int64_t high = 0;
  for (guint i = 0; i < traffic.count; i++) {
    if (!traffic_is_look_back(&traffic.rows[i], counts_flags))
      continue;
    g_hash_table_add(seen, (void *)&traffic.rows[i].from_block);
    low = MIN(low, traffic.rows[i].from_block);
    high = MAX(high, traffic.rows[i].from_block);
  }
  int64_t count = g_hash_table_size(seen);
  if (count <= 1)
    return count ? phrase_index(low) : (Phrase){""};
  if (count < high - low + 1)
    return phrase_count(count, "block");
  return phrase_printf("%s–%s", phrase_index(low).text, phrase_index(high).text);
}

bool traffic_has_fault(const Finding *finding, BlockAt at)
{
  return finding->launch == at.launch &&
         (finding->block == at.block || block_set_has(&finding->blocks, at.block));
}

int32_t traffic_fault(const Trace *trace, BlockAt at)
{
  for (int32_t i = 0; i < (int32_t)trace->findings->len; i++)
    if (traffic_has_fault(trace_finding(trace, i), at))
      return i;
  return NONE;
}

bool traffic_is_on_view(const Trace *trace, BlockAt at)
{
  if (trace->view.launches > 1)
    return at.launch >= trace->view.launch && at.launch - trace->view.launch < trace->view.launches;
  return at.launch == trace->view.launch && at.block == trace->view.block;
}

static void describe_row(GString *text, const Handoff *row)
{
  g_string_append_printf(text, "\n%s %s[%s]", row->is_write ? "Wrote" : "Read", row->array,
                         phrase_range(row->index_min, row->index_max).text);
  if (row->index_min == row->index_max) {
    Phrase summary = phrase_summary(row->last.summary);
    g_string_append_printf(text, " = %s%s%s", phrase_value(row->type, row->last.value).text,
                           summary.text[0] ? ", " : "", summary.text);
  }
  if (traffic_is_look_back(row, true))
    g_string_append_printf(text, ", from block %s", phrase_index(row->from_block).text);
  g_string_append_c(text, '.');
}

char *traffic_describe(const Trace *trace, BlockAt at)
{
  GString *text = g_string_new(NULL);
  g_string_printf(text, "Block %s of launch %d, %s.", phrase_index(at.block).text, at.launch + 1,
                  trace_launch(trace, at.launch)->kernel);
  for (guint i = 0; i < trace->findings->len; i++) {
    const Finding *finding = trace_finding(trace, i);
    if (traffic_has_fault(finding, at) && finding->title)
      g_string_append_printf(text, "\n%s.", finding->title);
  }
  Traffic traffic = traffic_of_block(trace, at);
  int count = 0;
  for (int flags = 0; flags < 2; flags++) /* values first */
    for (guint i = 0; i < traffic.count; i++)
      if (traffic.rows[i].is_flag == flags && count++ < MAX_DESCRIBED_ROWS)
        describe_row(text, &traffic.rows[i]);
  if (count > MAX_DESCRIBED_ROWS)
    g_string_append_printf(text, "\nAnd %d more.", count - MAX_DESCRIBED_ROWS);
  return g_string_free(text, FALSE);
}
