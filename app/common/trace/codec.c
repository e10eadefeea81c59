/* A trace travels as a GVariant of its tables' memory and a list of strings. In that memory, each
 * pointer to a string is replaced by its place in the list, from 1. */
#include "trace/codec.h"

#include "base/error.h"
#include "trace/codec-schema.h"

#include <string.h>

#define WIRE_TYPE "(aayas)"

static bool has_text(const Table *table)
{
  const Column *column = table->columns;
  while (column->name && !column_is_text(column))
    column++;
  return column->name;
}

/* The result may point into the trace. */
static GVariant *encode_table(const Table *table, const Trace *trace, GPtrArray *strings)
{
  size_t count = 0;
  const char *original = table_rows(table, trace, &count);
  size_t size = count * table->row_size;
  if (!has_text(table))
    return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, original, size, TRUE, NULL, NULL);
  char *rows = g_memdup2(original, size);
  for (const Column *column = table->columns; column->name; column++)
    for (size_t i = 0; column_is_text(column) && i < count; i++) {
      const char **text = column_text(column, rows + i * table->row_size);
      if (*text) {
        g_ptr_array_add(strings, g_utf8_make_valid(*text, -1));
        *text = GSIZE_TO_POINTER(strings->len);
      }
    }
  return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, rows, size, TRUE, g_free, rows);
}

GBytes *trace_encode(const Trace *trace)
{
  g_autoptr(GPtrArray) strings = g_ptr_array_new_null_terminated(16, g_free, TRUE);
  GVariantBuilder tables = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"));
  for (const Table *table = trace_tables; table->name; table++)
    g_variant_builder_add_value(&tables, encode_table(table, trace, strings));
  g_autoptr(GVariant) wire = g_variant_ref_sink(g_variant_new("(aay^as)", &tables, strings->pdata));
  return g_variant_get_data_as_bytes(wire);
}

static bool decode_text(const Column *column, char *row, const GPtrArray *strings)
{
  const char **text = column_text(column, row);
  size_t place = GPOINTER_TO_SIZE(*text);
  if (place > strings->len)
    return false;
  if (place > 0)
    *text = strings->pdata[place - 1];
  else if (column->kind == COLUMN_TEXT)
    *text = "";
  return true;
}

static bool decode_table(const Table *table, Trace *trace, GVariant *wire, const GPtrArray *strings)
{
  size_t size = g_variant_get_size(wire);
  size_t count = size / table->row_size;
  if (size % table->row_size != 0 || count > INT32_MAX || (table->is_single && count != 1))
    return false;
  if (table->is_single)
    memcpy(G_STRUCT_MEMBER_P(trace, table->offset), g_variant_get_data(wire), size);
  else
    g_array_append_vals(trace_table_at(trace, table->offset), g_variant_get_data(wire), count);

  char *rows = table_rows(table, trace, &count);
  for (const Column *column = table->columns; column->name; column++)
    for (size_t i = 0; column_is_text(column) && i < count; i++)
      if (!decode_text(column, rows + i * table->row_size, strings))
        return false;
  return true;
}

static void make_printed_valid(GArray *printed)
{
  if (printed->len == 0)
    return;
  g_autofree char *valid = g_utf8_make_valid(printed->data, printed->len);
  g_array_set_size(printed, 0);
  g_array_append_vals(printed, valid, strlen(valid));
}

static bool decode_tables(Trace *trace, GVariant *wire)
{
  g_autoptr(GVariant) tables = NULL;
  g_autofree const char **texts = NULL;
  g_variant_get(wire, "(@aay^a&s)", &tables, &texts);
  g_autoptr(GPtrArray) strings = g_ptr_array_new();
  for (const char **text = texts; *text; text++)
    g_ptr_array_add(strings, (char *)trace_keep(trace, *text));

  size_t i = 0;
  for (; trace_tables[i].name && i < g_variant_n_children(tables); i++) {
    g_autoptr(GVariant) rows = g_variant_get_child_value(tables, i);
    if (!decode_table(&trace_tables[i], trace, rows, strings))
      return false;
  }
  return !trace_tables[i].name && i == g_variant_n_children(tables);
}

Trace *trace_decode(GBytes *bytes, GError **error)
{
  g_autoptr(GVariant) wire =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(WIRE_TYPE), bytes, FALSE));
  g_autoptr(Trace) trace = trace_new();
  if (!decode_tables(trace, wire)) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_WORKER, "The worker sent a damaged trace.");
    return NULL;
  }
  make_printed_valid(trace->printed);
  return trace_validate(trace, error) ? g_steal_pointer(&trace) : NULL;
}
