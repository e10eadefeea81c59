/* Tells an entry's input, output and length apart: by const, by use, and then by name. */
#pragma once

#include "guess/candidates.h"

/* Indices of parameters, or NONE. */
typedef struct {
  int input, output; /* the same for a scan in place */
  int length;
  int end; /* of a host function: it points past the array before it */
} Roles;

/* NAME=data marks an array that is neither the input nor the output. */
#define ROLE_WORD_DATA "data"

/* `given` is EntryOptions.arguments, where NAME=input, =output and =inout overrule the guess. */
bool roles_guess(const Candidate *entry, GStrv given, Roles *roles, GError **error);

/* Whether each of the given arguments names one of the entry's parameters. */
bool roles_fit(const Candidate *entry, GStrv given);

/* The expression that is given for a parameter, or NULL. */
const char *roles_given_value(GStrv given, const Parameter *parameter);
