/* Builds and prints JSON objects with JSON-GLib. */
#include "json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* JSON-GLib has no integers past 2^63, and 1.6 writes 1e20 as "1e+20.0". So values go in as
 * strings between these marks, which UTF-8 never holds, and lose their quotes at the end. */
#define UNQUOTE "\xff"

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

void report_add_value(JsonArray *array, ScalarType type, uint64_t bits)
{
  g_autofree char *text = value_format(type, bits);
  const char *point = type_is_float(type) && !strpbrk(text, ".e") ? ".0" : "";
  g_autofree char *number = g_strconcat(UNQUOTE, text, point, UNQUOTE, NULL);
  bool is_number = type != TYPE_POINTER && isfinite(value_to_double(type, bits));
  json_array_add_string_element(array, is_number ? number : text);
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
  g_string_replace(text, "\"" UNQUOTE, "", 0);
  g_string_replace(text, UNQUOTE "\"", "", 0);
  /* JSON-GLib 1.6 escapes every control character but this one. */
  g_string_replace(text, "\x1f", "\\u001f", 0);
  return g_string_free(text, FALSE);
}

void report_print(JsonObject *object)
{
  g_autofree char *text = report_format(object);
  puts(text);
}
