/* Size expressions: signed 64-bit arithmetic in n, written as in C, with sizeof, min, max and
 * pow2 (round up to a power of two). Overflow and division by zero are errors. */
#pragma once

#include "trace/trace.h"

bool expression_evaluate(const char *text, int64_t n, int64_t *value, GError **error);

/* Whether the text has the letter n, so that its value may depend on the size. */
bool expression_uses_n(const char *text);

/* "E", "E,E" or "E,E,E"; the missing ones are 1. */
bool expression_evaluate_dim3(const char *text, int64_t n, Dim3 *value, GError **error);
