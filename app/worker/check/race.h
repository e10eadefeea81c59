/* Finds accesses to one cell, at least one of them a write, that nothing puts in order. */
#pragma once

#include "check/faults.h"
#include "check/ordering.h"

/* A running block, as the checks see it. */
typedef struct {
  int32_t launch;
  int64_t number;
  uint32_t slot; /* which of the resident blocks it is */
  uint32_t pass;
  BlockOrder order;
  Fault *divergence; /* set once its threads have waited at different barriers */
} BlockState;

typedef struct Races Races; /* for one launch: nothing races across launches */

/* Before compute capability 7 a warp does move as one, so relying on that is only a warning. */
Races *races_new(Faults *faults, Ordering *ordering, uint64_t arena_bytes, uint32_t slots,
                 bool warps_in_lockstep);
void races_free(Races *races);

/* Takes a load or store of shared or global memory that really happened. Returns the other block
 * of this launch that last wrote the cell, or NONE. */
int64_t races_access(Races *races, BlockState *block, unsigned thread, const LogEntry *entry);

static inline Occurrence block_occurrence(const BlockState *block, int32_t thread, Site site)
{
  return (Occurrence){.launch = block->launch,
                      .block = block->number,
                      .pass = block->pass,
                      .thread = thread,
                      .site = site};
}
