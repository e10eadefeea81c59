/* Tells a run that has its answer, even a fault, from one that never got as far as a scan. */
#pragma once

#include "guess/attempt.h"

/* What stood in the way of a scan, as a note that the caller must clear. Its kind is NOTE_NONE if
 * nothing did. `entry` is NULL if none could be chosen. */
Note obstacle_find(const Candidate *entry, const Setup *setup, const Attempt *attempt);

/* For an entry that is written for one length and fails at n: the length that it wants. Else 0. */
int64_t obstacle_built_in_length(const Candidate *entry, const EntryOptions *given,
                                 const Trace *trace);

/* "n4=n/4", if the entry overran its input by just the numbers in each vector or struct; else NULL.
 */
const char *obstacle_length_in_structs(const Candidate *entry, const EntryOptions *given,
                                       const Trace *trace);
