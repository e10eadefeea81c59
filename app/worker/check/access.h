/* Turns what a thread's log says went wrong into faults: bad addresses, undefined values,
 * division by zero and failed asserts. */
#pragma once

#include "check/race.h"

/* Takes every entry of every log, in order, and before races_access() does. */
void check_entry(Faults *faults, const BlockState *block, unsigned thread, const LogEntry *entry);

/* An undefined value has mattered, which makes an error of the read that it came from. */
void check_undefined_use(Faults *faults, Site source, Use use, const Occurrence *where);
