/* The pieces that every JSON report is made of. */
#pragma once

#include "trace/finding.h"
#include "trace/value.h"

#include <json-glib/json-glib.h>

/* Returns {"format": 1}. */
JsonObject *report_new(void);

/* NULL becomes null. */
void report_set_text(JsonObject *object, const char *name, const char *text);

/* An exact number; NaN and the infinities, which JSON lacks, become strings. */
void report_add_value(JsonArray *array, ScalarType type, uint64_t bits);

/* The names of the kinds whose bits are set. */
JsonArray *report_kinds(uint32_t kinds);

/* The object on one line, with no newline. Free the result. */
char *report_format(JsonObject *object);
void report_print(JsonObject *object);
