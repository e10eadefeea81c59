/* The mutator of fuzz-messages.c. Random bytes seldom make a valid trace, so most of the time it
 * changes a few fields of one, by the schema, in ways that still pass validation. */
#include "fuzz.h"
#include "messages.h"

#include "trace/codec-schema.h"
#include "trace/codec.h"

enum { MAX_CHANGES = 4, MAX_TRIES = 40 };

static size_t below(GRand *random, size_t count)
{
  return g_rand_int(random) % count;
}

static uint64_t choose_number(GRand *random, uint64_t old, uint64_t neighbour)
{
  uint64_t power = UINT64_C(1) << below(random, 64);
  const uint64_t numbers[] = {0,         -1,    old + 1,   old - 1, old ^ power,      neighbour,
                              neighbour, power, power - 1, -power,  below(random, 40)};
  return numbers[below(random, G_N_ELEMENTS(numbers))];
}

static const char *choose_text(GRand *random)
{
  static const char long_name[] = "a_name_that_goes_on_for_longer_than_there_is_room_for_it_to_"
                                  "in_any_of_the_places_where_names_are_put_into_a_few_words";
  static const char *const texts[] = {NULL, "", "\n", "<b>&%s", "前缀和", "a, b = c.", long_name};
  return texts[below(random, G_N_ELEMENTS(texts))];
}

static bool change_field(GRand *random, Trace *trace, const Table *table)
{
  size_t count = 0;
  char *rows = table_rows(table, trace, &count);
  size_t columns = 1;
  while (table->columns[columns].name)
    columns++;
  if (count == 0)
    return false;
  const Column *column = &table->columns[below(random, columns)];
  char *row = rows + below(random, count) * table->row_size;
  if (column_is_text(column)) {
    *column_text(column, row) = choose_text(random);
    return true;
  }
  int64_t old = column_number(column, row);
  int64_t neighbour = column_number(column, rows + below(random, count) * table->row_size);
  uint64_t number = choose_number(random, old, neighbour);
  memcpy(row + column->offset, &number, column->size);
  if (trace_validate(trace, NULL))
    return true;
  memcpy(row + column->offset, &old, column->size);
  return false;
}

/* Adds a row or drops the last. */
static bool change_length(GRand *random, Trace *trace, const Table *table)
{
  GArray *rows = trace_table_at(trace, table->offset);
  unsigned count = rows->len;
  g_autofree char *row =
      count ? g_memdup2(rows->data + (count - 1) * table->row_size, table->row_size)
            : g_malloc0(table->row_size);
  bool adds = count == 0 || g_rand_boolean(random);
  g_array_append_vals(rows, row, 1);
  g_array_set_size(rows, adds ? count + 1 : count - 1);
  if (trace_validate(trace, NULL))
    return true;
  g_array_append_vals(rows, row, 1);
  g_array_set_size(rows, count);
  return false;
}

static void change_trace(GRand *random, Trace *trace)
{
  size_t tables = 1;
  while (trace_tables[tables].name)
    tables++;
  size_t changes = 1 + below(random, MAX_CHANGES);
  for (int i = 0; i < MAX_TRIES && changes > 0; i++) {
    const Table *table = &trace_tables[below(random, tables)];
    bool resizes = !table->is_single && below(random, 8) == 0;
    changes -= (resizes ? change_length : change_field)(random, trace, table);
  }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GIOStream) stream = messages_reading(data, size);
  g_autoptr(Trace) trace =
      below(random, 4) ? protocol_receive_reply(stream, NULL, NULL, NULL, NULL) : NULL;
  if (trace)
    change_trace(random, trace);
  g_autoptr(GBytes) bytes = trace ? messages_reply(trace) : NULL;
  if (!bytes || g_bytes_get_size(bytes) > max_size)
    return LLVMFuzzerMutate(data, size, max_size);
  memcpy(data, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  return g_bytes_get_size(bytes);
}
