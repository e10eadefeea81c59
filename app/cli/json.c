/* Builds and prints JSON objects with JSON-GLib. */
#include "cli/json.h"

#include <stdio.h>

enum { REPORT_FORMAT = 1 };

JsonObject *report_new(void)
{
  JsonObject *report = json_object_new();
  json_object_set_int_member(report, "format", REPORT_FORMAT);
  return report;
}

void report_set_text(JsonObject *object, const char *name, const char *text)
{
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  if (valid)
    json_object_set_string_member(object, name, valid);
  else
    json_object_set_null_member(object, name);
}

JsonArray *report_kinds(uint32_t kinds)
{
  JsonArray *names = json_array_new();
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
    if (kinds >> kind & 1)
      json_array_add_string_element(names, finding_kind_name(kind));
  return names;
}

char *report_format(JsonObject *object)
{
  g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
  g_autoptr(JsonGenerator) generator = json_generator_new();
  json_generator_set_root(generator, root);
  GString *text = json_generator_to_gstring(generator, g_string_new(NULL));
  /* JSON-GLib 1.6 escapes every control character but this one. */
  g_string_replace(text, "\x1f", "\\u001f", 0);
  return g_string_free(text, FALSE);
}

void report_print(JsonObject *object)
{
  g_autofree char *text = report_format(object);
  puts(text);
}
