/* Writes out every table of a trace, following its schema, so that two can be diffed. */
#include "check-report.h"

#include "json.h"
#include "trace/codec-schema.h"

static char *format_row(const Table *table, char *row)
{
  g_autoptr(JsonObject) object = json_object_new();
  for (const Column *column = table->columns; column->name; column++) {
    if (column_is_text(column))
      report_set_text(object, column->name, *column_text(column, row));
    else
      json_object_set_int_member(object, column->name, column_number(column, row));
  }
  return report_format(object);
}

static void append_table(GString *text, const Table *table, const Trace *trace)
{
  size_t count = 0;
  char *row = table_rows(table, trace, &count);
  bool is_plain = !table->columns[1].name;
  g_string_append_printf(text, "\"%s\": [", table->name);
  for (size_t i = 0; i < count; i++, row += table->row_size) {
    g_autofree char *item =
        is_plain ? g_strdup_printf("%" G_GINT64_FORMAT, column_number(table->columns, row))
                 : format_row(table, row);
    g_string_append_printf(text, "%s%s%s", i ? "," : "", is_plain ? "" : "\n  ", item);
  }
  g_string_append(text, "]");
}

char *format_trace(const Trace *trace)
{
  GString *text = g_string_new("{\n");
  for (const Table *table = trace_tables; table->name; table++) {
    append_table(text, table, trace);
    g_string_append(text, table[1].name ? ",\n" : "\n}\n");
  }
  return g_string_free(text, FALSE);
}
