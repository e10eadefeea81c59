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

/* For the input of a saved file, which is nullable. Version 1 may hold "1 200" in a column, or
 * "1.200" among decimal commas, which are now asked about: these become what they were saved as. */
void number_list_migrate(char **text);
