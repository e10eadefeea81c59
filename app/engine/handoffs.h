/* Sums up each block's traffic with global memory, for the overview of a run. */
#pragma once

#include "check/race.h"

/* Takes a good access to global memory. `rows` are the Handoffs of that block so far. */
void handoffs_add(GArray *rows, const Memory *memory, const BlockState *block,
                  const LogEntry *entry, int64_t from_block);

/* Orders `rows` by launch and block, and copies them into the trace. */
void handoffs_write(GArray *rows, Trace *trace);
