/* Sums up each block's traffic with global memory, for the overview of a run. */
#pragma once

#include "trace/trace.h"

/* Finds the first launch after `after` and before `before` that writes to the buffer but stops
 * short of the index, and sums its writes up in `found`. */
bool handoffs_find_short_launch(const GArray *rows, const GArray *launches, uint32_t buffer,
                                int64_t index, int32_t after, int32_t before, Handoff *found);

/* Orders `rows` by launch and block, and copies them into the trace. */
void handoffs_write(GArray *rows, Trace *trace);
