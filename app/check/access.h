/* Turns what a thread's log says went wrong into faults: bad addresses, undefined values,
 * division by zero and failed asserts. */
#pragma once

#include "check/race.h"

/* An index this many bytes outside its array is taken to leave mapped memory on a GPU too. */
enum { FAR_OUTSIDE_BYTES = 1 << 20 };

/* Takes any entry that has a fault, or is of a kind that is one. */
void check_entry(Faults *faults, const BlockState *block, unsigned thread, const LogEntry *entry);

/* An undefined value has mattered, which makes an error of the read that it came from. */
void check_undefined_use(Faults *faults, Site source, Use use, const Occurrence *where);
