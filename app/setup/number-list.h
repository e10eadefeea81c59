/* Finds the numbers in a list that was typed, pasted, printed by a program or saved by a
 * spreadsheet. What could be read in two ways is refused, with its place. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Takes one number as C spells it: decimal or hexadecimal, with no suffix. To refuse it, returns
 * the rest of a sentence that starts with the number: "does not fit in an int". */
typedef char *(*NumberFunc)(const char *number, void *data);

/* An empty list is an error. */
bool number_list_read(const char *text, NumberFunc take, void *data, GError **error);
