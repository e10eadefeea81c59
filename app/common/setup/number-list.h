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

/* For the input of a saved file, which is nullable. Version 1 may hold lists that are now refused
 * or read otherwise, such as "1 200" in a column or "[1] 3 1": these become what they were saved
 * as. */
void number_list_migrate(char **text);

/* The other way: spells a list plainly if a version 1 file would give other numbers for it. */
void number_list_prepare_for_version_1(char **text);
