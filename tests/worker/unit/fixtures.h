/* Builds entries and traces for the tests of guessing. */
#pragma once

#include "guess/candidates.h"

/* An entry from a short form such as "kernel scan(*in:r *out:w n)". The first word is kernel,
 * unsupported, outer, inner (host functions), main or main-argv. A parameter is an int unless it
 * starts with * (a pointer), ? (a void pointer), . (a float), ! (a bool), { (a struct) or _ (an
 * empty struct). After a colon, r, w and c say that it is read, written and const. With no
 * brackets, its arguments can't be made up. A ~ in the name is a space. It stays valid until the
 * program ends. */
const Candidate *fixture_entry(const char *form);

/* An array of Candidate, from forms with "; " between them. */
GArray *fixture_entries(const char *forms);

/* The words of a text, or NULL for NULL. They stay valid until the program ends. */
GStrv fixture_words(const char *text);

/* A run at n = 8 of one launch of that many blocks; of none if `blocks` is NONE. */
Trace *fixture_trace(int64_t blocks, Result result);

/* Adds an error in the first launch, or in host code if there is none. */
Finding *fixture_error(Trace *trace, FindingKind kind);

/* Adds an error that reads each index from `first` to `last` once. */
Finding *fixture_overrun(Trace *trace, int64_t first, int64_t last);
