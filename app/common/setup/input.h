/* Turns the text of an input into values. */
#pragma once

#include "trace/value.h"

#define INPUT_DEFAULT "3, 1, 7, 0, 4, 1, 6, 3"

/* Returns n values (uint64_t bits of `type`). NULL text is INPUT_DEFAULT. A list that is too long
 * is cut, and one that is too short repeats. "random" gives small whole numbers. */
GArray *input_values(const char *text, ScalarType type, int64_t n, GError **error);

/* How many numbers the text lists; 0 for a preset. */
bool input_count(const char *text, int64_t *count, GError **error);
