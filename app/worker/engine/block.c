/* Releases a block's barriers, and checks that all its threads came to the same one. */
#include "engine/block.h"

uint32_t block_earliest_lanes(const Block *block, unsigned warp, uint32_t lanes)
{
  uint32_t earliest = 0;
  uint64_t least_loops = UINT64_MAX;
  Site least_site = 0;
  FOR_EACH_LANE(lane, lanes)
  {
    uint64_t loops = block->paces[(warp * WARP_SIZE) + lane].loops;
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

/* Each thread that went elsewhere is one occurrence. */
static void report_divergence(Block *block, Faults *faults, const Thread *waiting, bool returned)
{
  Occurrence barrier = block_occurrence(&block->state, waiting->number, waiting->site);
  ThreadSet present = {0};
  Fault *fault = NULL;
  bool is_first = false;
  for (unsigned i = 0; i < block->thread_count; i++) {
    const Thread *thread = &block->threads[i];
    bool has_ended = thread->stop == STOP_EXIT;
    if (!has_ended && thread->site == waiting->site) {
      thread_set_add(&present, i);
    } else if (has_ended == returned) {
      Occurrence absent =
          block_occurrence(&block->state, (int32_t)i, returned ? waiting->site : thread->site);
      fault = faults_add(faults, FINDING_BARRIER_DIVERGENCE,
                         returned ? VARIANT_RETURNED : VARIANT_PLAIN, &absent, &barrier);
      is_first = fault->first.launch == absent.launch && fault->first.block == absent.block &&
                 fault->first.pass == absent.pass;
    }
  }
  if (!fault)
    return;
  if (is_first)
    fault->other_threads = present;
  if (returned)
    fault->severity = SEVERITY_WARNING;
  else
    block->state.divergence = fault;
}

static void release_barrier(Block *block, Faults *faults, Ordering *ordering)
{
  const Thread *first = block->threads;
  while (first->stop != STOP_BARRIER)
    first++;
  uint32_t votes = 0;
  bool diverged = false;
  for (unsigned i = 0; i < block->thread_count; i++) {
    const Thread *thread = &block->threads[i];
    votes += thread->stop == STOP_BARRIER && thread->value;
    diverged |= thread->stop == STOP_BARRIER && thread->site != first->site;
    block->paces[i].loops = 0;
  }
  if (diverged)
    report_divergence(block, faults, first, false);
  else if (block->stopped[STOP_EXIT] && !block->state.divergence && !faults->fatal)
    report_divergence(block, faults, first, true);

  if (diverged || program_op(faults->program, first->site)->a)
    for (unsigned i = 0; i < block->thread_count; i++)
      block->threads[i].value = votes;
  for (unsigned warp = 0; warp < block->warp_count; warp++)
    block_move_lanes(block, warp, block->warps[warp].lanes[STOP_BARRIER], STOP_BARRIER, STOP_FUEL);
  ordering_barrier(ordering, &block->state.order);
}

static bool can_run(const Block *block)
{
  return block->stopped[STOP_FUEL] || block->stopped[STOP_ATOMIC] || block->stopped[STOP_VOLATILE];
}

unsigned block_settle(Block *block, Faults *faults, Ordering *ordering)
{
  unsigned released = 0;
  for (unsigned warp = 0; block->stopped[STOP_COLLECTIVE] && warp < block->warp_count; warp++)
    released |= warp_settle(block, warp, faults, ordering, false);
  if (can_run(block))
    return released;

  if (block->stopped[STOP_COLLECTIVE]) {
    for (unsigned warp = 0; warp < block->warp_count; warp++)
      released |= warp_settle(block, warp, faults, ordering, true);
  } else if (block->stopped[STOP_BARRIER]) {
    release_barrier(block, faults, ordering);
    released |= RELEASED_BARRIER;
  }
  return released;
}
