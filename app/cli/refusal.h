/* Words a refusal for the command line, with the option that would help. */
#pragma once

#include "base/error.h"

/* Free the result. */
char *cli_describe_error(const GError *error);

/* Adds an entry to a list such as "a, b<int,4>", in which only entries have ", " between them. */
void cli_list_entry(GString *list, const char *name);
