/* A resident block, and how its threads get past barriers and warp collectives. */
#pragma once

#include "check/race.h"

enum { MAX_WARPS = MAX_BLOCK_THREADS / WARP_SIZE };

/* Which lanes are stopped for each reason. STOP_FUEL means ready to run. */
typedef struct {
  uint32_t lanes[STOP_EXIT + 1];
} Warp;

/* How far a thread has come since it last synchronised. A warp's lanes are kept in step by letting
 * those that are furthest behind go first. */
typedef struct {
  uint64_t loops;
  Site latest_access;
  uint32_t busy_pass; /* the latest in which it touched memory */
} Pace;

typedef struct {
  BlockState state;
  bool is_resident, is_viewed;
  uint32_t thread_count, warp_count;
  Thread *threads;
  Pace *paces;
  uint32_t busy_threads; /* in this pass */
  uint32_t round_depth;  /* the most additions by one thread in this round */
  int64_t depth;
  GArray *handoffs; /* Handoff; NULL if they are not wanted */
  Warp warps[MAX_WARPS];
  uint32_t stopped[STOP_EXIT + 1]; /* threads, by reason */
} Block;

/* What block_settle let go on. */
typedef enum {
  RELEASED_BARRIER = 1 << 0,
  RELEASED_SHUFFLE = 1 << 1,
  RELEASED_SYNC_WARP = 1 << 2,
} Released;

/* Performs every collective and barrier that is complete. When no thread can run at all, those that
 * never will be are reported and performed anyway, so a block never hangs. Returns Released bits.
 */
unsigned block_settle(Block *block, Faults *faults, Ordering *ordering);

/* Among `lanes` of a warp, those at the earliest place in the kernel. */
uint32_t block_earliest_lanes(const Block *block, unsigned warp, uint32_t lanes);

/* In warp.c. */
unsigned warp_settle(Block *block, unsigned warp, Faults *faults, Ordering *ordering, bool force);

static inline void block_move_lanes(Block *block, unsigned warp, uint32_t lanes, Stop from, Stop to)
{
  unsigned count = lanes & (lanes - 1) ? __builtin_popcount(lanes) : lanes != 0;
  block->warps[warp].lanes[from] &= ~lanes;
  block->warps[warp].lanes[to] |= lanes;
  block->stopped[from] -= count;
  block->stopped[to] += count;
}

#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (uint32_t lane##_left = (lanes), (lane) = 0;                                                 \
       lane##_left && ((lane) = __builtin_ctz(lane##_left), true); lane##_left &= lane##_left - 1)
