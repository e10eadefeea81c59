/* Releases a block's barriers, and decides when collectives stop waiting. */
#include "engine/synchronize.h"

uint32_t block_earliest_lanes(const Block *block, unsigned warp, uint32_t lanes)
{
  uint32_t earliest = 0;
  uint64_t least_loops = UINT64_MAX;
  Site least_site = 0;
  FOR_EACH_LANE (lane, lanes) {
    uint64_t loops = block->loops[(warp * WARP_SIZE) + lane];
    Site site = block->threads[(warp * WARP_SIZE) + lane].site;
    if (loops < least_loops || (loops == least_loops && site < least_site)) {
      least_loops = loops;
      least_site = site;
      earliest = 0;
    }
    earliest |= (uint32_t)(loops == least_loops && site == least_site) << lane;
  }
  return earliest;
}

static void release_barrier(Block *block, const Listeners *listeners)
{
  const Thread *first = block->threads;
  while (first->stop != STOP_BARRIER)
    first++;
  uint32_t votes = 0;
  bool is_split = false;
  for (unsigned i = 0; i < block->thread_count; i++) {
    const Thread *thread = &block->threads[i];
    votes += thread->stop == STOP_BARRIER && thread->value;
    is_split |= thread->stop == STOP_BARRIER && thread->site != first->site;
    block->loops[i] = 0;
  }
  listeners_barrier(listeners, block, &(Barrier){first, is_split});

  /* Only __syncthreads_count and its relatives have an operand, and give a value. */
  if (is_split || program_op(listeners->launch->program, first->site)->a)
    for (unsigned i = 0; i < block->thread_count; i++)
      block->threads[i].value = votes;
  for (unsigned warp = 0; warp < block->warp_count; warp++)
    block_move_lanes(block, warp, block->warps[warp].lanes[STOP_BARRIER], STOP_BARRIER, STOP_FUEL);
}

static bool can_run(const Block *block)
{
  return block->stopped[STOP_FUEL] || block->stopped[STOP_ATOMIC] || block->stopped[STOP_VOLATILE];
}

unsigned block_synchronize(Block *block, const Listeners *listeners)
{
  unsigned released = 0;
  for (unsigned warp = 0; block->stopped[STOP_COLLECTIVE] && warp < block->warp_count; warp++)
    released |= warp_synchronize(block, warp, listeners, false);
  if (can_run(block))
    return released;

  if (block->stopped[STOP_COLLECTIVE]) {
    for (unsigned warp = 0; warp < block->warp_count; warp++)
      released |= warp_synchronize(block, warp, listeners, true);
  } else if (block->stopped[STOP_BARRIER]) {
    release_barrier(block, listeners);
    released |= RELEASED_BARRIER;
  }
  return released;
}
