/* Chooses the threads of each round, and lets blocks in as others end. */
#include "engine/scheduler-private.h"

/* Blocks that wait for each other get more company when none gets on for this long. */
enum { ROUNDS_BEFORE_MORE_BLOCKS = 256 };

/* Volatile accesses wait for the rest of their warp, and go in program order: so code that counts
 * on a warp moving as one computes what its author saw, and is reported all the same. */
static uint32_t take_turns(Block *block, unsigned warp, const Program *program, Split *split)
{
  const uint32_t *stopped = block->warps[warp].lanes;
  uint32_t atomics = stopped[STOP_ATOMIC];
  uint32_t volatiles =
      stopped[STOP_FUEL] ? 0 : block_earliest_lanes(block, warp, stopped[STOP_VOLATILE]);
  if (volatiles && block->is_viewed &&
      program_op(program, block->threads[(warp * WARP_SIZE) + __builtin_ctz(volatiles)].site)
              ->code == OP_LOAD)
    *split = SPLIT_AFTER_STORES;
  block_move_lanes(block, warp, atomics, STOP_ATOMIC, STOP_FUEL);
  block_move_lanes(block, warp, volatiles, STOP_VOLATILE, STOP_FUEL);
  return atomics | volatiles;
}

static void run_round(Scheduler *scheduler, bool in_order)
{
  Execution *execution = scheduler->execution;
  size_t count = 0;
  Split split = SPLIT_NEVER;
  for (uint32_t i = 0; i < scheduler->resident_count; i++) {
    Block *block = scheduler->resident[i];
    if (in_order && !block->stopped[STOP_ATOMIC] && !block->stopped[STOP_VOLATILE])
      continue;
    for (unsigned warp = 0; warp < block->warp_count; warp++) {
      uint32_t lanes = in_order ? take_turns(block, warp, execution->platform.program, &split)
                                : block->warps[warp].lanes[STOP_FUEL];
      FOR_EACH_LANE(lane, lanes)
      scheduler->chosen[count++] = &block->threads[(warp * WARP_SIZE) + lane];
    }
  }
  if (split)
    execution->recording->next_split = MAX(execution->recording->next_split, split);
  if (count)
    scheduler->device->run(scheduler->device, &(Round){scheduler->code, scheduler->chosen, count,
                                                       in_order, scheduler_take_log, scheduler});
}

static void count_cost(Launch *launch, Block *block, bool ends_pass)
{
  block->depth += block->round_depth;
  block->round_depth = 0;
  launch->depth = MAX(launch->depth, block->depth);
  launch->passes = MAX(launch->passes, block->state.pass);
  if (!ends_pass || !block->busy_threads)
    return;
  launch->thread_passes += block->thread_count;
  launch->idle_threads += block->thread_count - block->busy_threads;
  block->busy_threads = 0;
}

/* Returns false once the block has ended. */
static bool settle(Scheduler *scheduler, Block *block)
{
  Execution *execution = scheduler->execution;
  unsigned released = block_settle(block, execution->faults, scheduler->ordering);
  bool ended = block->stopped[STOP_EXIT] == block->thread_count;
  count_cost(scheduler->launch, block, ended || released & RELEASED_BARRIER);
  if (block->is_viewed) {
    bool is_joined = execution->plan.view.joined;
    if ((ended && !is_joined) || released & RELEASED_BARRIER)
      recording_end_pass(execution->recording, block->state.pass);
    else if (released)
      execution->recording->next_split =
          released & RELEASED_SHUFFLE ? SPLIT_ALWAYS : SPLIT_AFTER_STORES;
    execution->is_halted |= ended && !is_joined && execution->plan.stop_after_view;
  }
  block->state.pass += released & RELEASED_BARRIER;
  if (ended)
    scheduler_end_block(scheduler, block);
  return !ended;
}

static void report_no_progress(Scheduler *scheduler)
{
  Execution *execution = scheduler->execution;
  const Block *block = scheduler->resident[0];
  /* Threads at a barrier are only waiting, unless the barrier is inside the loop. */
  bool all_wait = block->stopped[STOP_BARRIER] + block->stopped[STOP_EXIT] == block->thread_count;
  Fault *fault = NULL;
  for (unsigned i = 0; i < block->thread_count; i++) {
    uint32_t lane = 1U << i % WARP_SIZE;
    const uint32_t *stopped = block->warps[i / WARP_SIZE].lanes;
    if (stopped[STOP_EXIT] & lane || (stopped[STOP_BARRIER] & lane && !all_wait))
      continue;
    Occurrence occurrence = block_occurrence(&block->state, (int32_t)i, block->threads[i].site);
    occurrence.value = scheduler->idle_loops;
    fault = faults_add(execution->faults, FINDING_NO_PROGRESS, VARIANT_PLAIN, &occurrence, NULL);
  }
  fault_follows(fault, execution->faults->fatal);
  if (!execution->faults->fatal)
    execution->faults->fatal = fault;
}

/* The block on view runs alone if it can, so that what is read back around it doesn't depend on
 * how many blocks a device keeps going. */
static bool may_start_block(const Scheduler *scheduler)
{
  const Execution *execution = scheduler->execution;
  if (scheduler->resident_count == scheduler->wave || execution->faults->fatal ||
      scheduler->next_block == dim3_volume(scheduler->call->grid))
    return false;
  if (!scheduler->resident_count || scheduler->call->kernel->communicates)
    return true;
  const Block *first = scheduler->resident[0];
  return !first->is_viewed &&
         !view_has(execution->plan.view, first->state.launch, scheduler->next_block);
}

static void run_blocks(Scheduler *scheduler)
{
  Execution *execution = scheduler->execution;
  int64_t block_count = dim3_volume(scheduler->call->grid);
  uint64_t patience =
      PATIENCE_LOOPS + (execution->memory->global_bytes / 4 * PATIENCE_LOOPS_PER_WORD);
  while (!scheduler->device->error && !execution->is_halted) {
    while (may_start_block(scheduler))
      scheduler_start_block(scheduler);
    if (!scheduler->resident_count)
      break;
    if (scheduler->call->access_limit &&
        scheduler->launch->accesses >= scheduler->call->access_limit) {
      execution->is_halted = execution->is_over_budget = true;
      break;
    }
    if (scheduler->idle_loops > patience) {
      report_no_progress(scheduler);
      break;
    }

    run_round(scheduler, false);
    if (scheduler->call->kernel->communicates)
      run_round(scheduler, true);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scheduler->resident_count; i++)
      if (settle(scheduler, scheduler->resident[i]))
        scheduler->resident[kept++] = scheduler->resident[i];
    scheduler->resident_count = kept;
    scheduler->idle_loops += LOOPS_PER_ROUND;
    if (++scheduler->idle_rounds % ROUNDS_BEFORE_MORE_BLOCKS == 0)
      scheduler->wave = MIN(2 * scheduler->wave, scheduler->slot_count);
  }
  /* A budget that runs out takes nothing from a result that has been read already. */
  if (!execution->is_over_budget || execution->output.length < MAX(execution->input.length, 1))
    execution->is_incomplete |= scheduler->resident_count || scheduler->next_block < block_count;
  /* After a bad index the outputs still show what it did; after the other fatal faults they don't.
   */
  const Fault *fatal = execution->faults->fatal;
  execution->is_incomplete |= fatal && fatal->kind != FINDING_OUT_OF_BOUNDS;
  execution->is_halted |= fatal != NULL;
}

void scheduler_launch(Execution *execution, const Call *call, const Code *code, Launch *launch)
{
  Scheduler scheduler = {.execution = execution,
                         .device = execution->platform.device,
                         .call = call,
                         .code = code,
                         .launch = launch};
  scheduler_start(&scheduler);
  run_blocks(&scheduler);
  View view = execution->plan.view;
  int32_t index = (int32_t)execution->launches->len - 1;
  if (execution->recording && view_has(view, index, NONE)) {
    recording_end_pass(execution->recording, 0);
    execution->is_halted |= execution->plan.stop_after_view && !view_has(view, index + 1, NONE);
  }
  scheduler_finish(&scheduler);
}
