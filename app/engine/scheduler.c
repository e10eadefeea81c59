/* Starts and ends blocks, and chooses the threads of each round. */
#include "engine/scheduler.h"

#include "check/access.h"
#include "engine/block.h"
#include "engine/handoffs.h"
#include "engine/printing.h"
#include "engine/progress.h"

#include <string.h>

/* Blocks that may wait for each other start a few at a time, and more join when none gets on. */
enum { FIRST_WAVE = 8, MAX_WAITING_BLOCKS = 1024, MAX_WAITING_THREADS = 1 << 17 };
enum { ROUNDS_BEFORE_MORE_BLOCKS = 256, MAX_RESIDENT_BYTES = 512 << 20 };

typedef struct {
  Execution *execution;
  Device *device;
  const Call *call;
  const Code *code;
  Launch *launch;
  LaunchContext context;
  uint8_t *storage; /* on the device: the context, its tables, and each slot's arena and frames */
  uint8_t *slots;
  uint64_t frame_bytes, arena_bytes;

  Block *blocks;
  Block **resident; /* by ascending block number */
  uint32_t slot_count, resident_count, wave;
  uint32_t block_size;
  Thread *threads;
  Pace *paces;
  Thread **chosen;
  int64_t next_block;

  Ordering *ordering;
  Races *races;
  GArray *print_values; /* uint64_t */
  uint64_t idle_loops, idle_rounds;
} Scheduler;

static uint64_t slot_bytes(const Scheduler *scheduler)
{
  return scheduler->arena_bytes + (scheduler->block_size * scheduler->frame_bytes);
}

static void choose_residency(Scheduler *scheduler)
{
  bool waits = scheduler->call->kernel->communicates;
  uint64_t count = waits ? MIN(MAX_WAITING_BLOCKS, MAX_WAITING_THREADS / scheduler->block_size)
                         : scheduler->device->preferred_threads / scheduler->block_size;
  count = MIN(count, MAX_RESIDENT_BYTES / (slot_bytes(scheduler) + 1));
  scheduler->slot_count = CLAMP(count, 1, (uint64_t)dim3_volume(scheduler->call->grid));
  scheduler->wave = waits ? MIN(FIRST_WAVE, scheduler->slot_count) : scheduler->slot_count;
}

static void upload_context(Scheduler *scheduler)
{
  Memory *memory = scheduler->execution->memory;
  const uint8_t *suspects = scheduler->execution->plan.suspects;
  size_t count = memory->regions->len;
  size_t suspects_at = sizeof(LaunchContext) + (count * sizeof(Mapping));
  size_t header_bytes =
      (suspects_at + (suspects ? memory->program->ops->len : 0) + 15) & ~(size_t)15;
  scheduler->storage =
      memory_reserve(memory, header_bytes + (scheduler->slot_count * slot_bytes(scheduler)));
  if (!scheduler->storage)
    return;
  scheduler->slots = scheduler->storage + header_bytes;
  scheduler->context.mappings = (const Mapping *)(scheduler->storage + sizeof(LaunchContext));
  scheduler->context.mapping_count = count;
  scheduler->context.suspects = suspects ? scheduler->storage + suspects_at : NULL;

  g_autofree uint8_t *header = g_malloc0(header_bytes);
  memcpy(header, &scheduler->context, sizeof(LaunchContext));
  for (uint32_t id = 0; id < count; id++)
    ((Mapping *)(header + sizeof(LaunchContext)))[id] = memory_region(memory, id)->mapping;
  if (suspects)
    memcpy(header + suspects_at, suspects, memory->program->ops->len);
  scheduler->device->write(scheduler->device, scheduler->storage, header, header_bytes);
}

static void scheduler_start(Scheduler *scheduler)
{
  const Call *call = scheduler->call;
  Execution *execution = scheduler->execution;
  scheduler->context = (LaunchContext){.block_size = {call->block.x, call->block.y, call->block.z},
                                       .grid_size = {call->grid.x, call->grid.y, call->grid.z}};
  if (call->kernel->argument_bytes)
    memcpy(scheduler->context.arguments, g_bytes_get_data(call->bytes, NULL),
           call->kernel->argument_bytes);
  scheduler->block_size = dim3_volume(call->block);
  scheduler->frame_bytes = scheduler->code->footprint.frame_bytes;
  memory_map_kernel(execution->memory, call->kernel, scheduler->context.arguments,
                    call->shared_bytes, &scheduler->frame_bytes, &scheduler->arena_bytes);
  choose_residency(scheduler);
  upload_context(scheduler);

  size_t threads = (size_t)scheduler->slot_count * scheduler->block_size;
  scheduler->blocks = g_new0(Block, scheduler->slot_count);
  scheduler->resident = g_new(Block *, scheduler->slot_count);
  scheduler->threads = g_new(Thread, threads);
  scheduler->paces = g_new(Pace, threads);
  scheduler->chosen = g_new(Thread *, threads);
  scheduler->ordering = ordering_new();
  scheduler->races = races_new(execution->faults, scheduler->ordering, scheduler->arena_bytes,
                               scheduler->slot_count, execution->platform.model->major < 7);
  scheduler->print_values = g_array_new(FALSE, FALSE, sizeof(uint64_t));
}

static void end_block(Scheduler *scheduler, Block *block)
{
  GArray *all = scheduler->execution->handoffs;
  if (block->handoffs && all->len + block->handoffs->len <= TRACE_MAX_HANDOFFS)
    g_array_append_vals(all, block->handoffs->data, block->handoffs->len);
  g_clear_pointer(&block->handoffs, g_array_unref);
  block_order_clear(&block->state.order);
  block->is_resident = false;
}

static void scheduler_finish(Scheduler *scheduler)
{
  for (uint32_t i = 0; i < scheduler->resident_count; i++)
    end_block(scheduler, scheduler->resident[i]);
  if (scheduler->storage)
    scheduler->device->release(scheduler->device, scheduler->storage);
  races_free(scheduler->races);
  ordering_free(scheduler->ordering);
  g_array_unref(scheduler->print_values);
  g_free(scheduler->blocks);
  g_free((void *)scheduler->resident);
  g_free(scheduler->threads);
  g_free(scheduler->paces);
  g_free((void *)scheduler->chosen);
}

static void start_threads(const Scheduler *scheduler, Block *block, uint8_t *arena)
{
  const uint32_t *grid = scheduler->context.grid_size;
  const uint32_t *size = scheduler->context.block_size;
  int64_t number = block->state.number;
  Thread thread = {
      .launch = (const LaunchContext *)scheduler->storage,
      .frame = arena + scheduler->arena_bytes,
      .shared = arena,
      .fuel = FUEL_PER_ROUND,
      .block_index = {number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]},
      .detailed = block->is_viewed};
  for (uint32_t i = 0; i < block->thread_count; i++) {
    thread.number = i;
    block->threads[thread.number] = thread;
    block->paces[thread.number] = (Pace){0};
    block->warps[thread.number / WARP_SIZE].lanes[STOP_FUEL] |= 1U << thread.number % WARP_SIZE;
    thread.frame += scheduler->frame_bytes;
    for (int axis = 0; axis < 3 && ++thread.thread_index[axis] == size[axis]; axis++)
      thread.thread_index[axis] = 0;
  }
}

static void start_recording(Scheduler *scheduler, Block *block)
{
  Execution *execution = scheduler->execution;
  View view = execution->plan.view;
  const Kernel *kernel = scheduler->call->kernel;
  if (!execution->recording)
    execution->recording =
        recording_new(execution->memory, kernel, &scheduler->context, block->threads, view);
  if (view.joined && block->state.number == 0)
    recording_join_launch(execution->recording, kernel, &scheduler->context, block->state.launch);
  for (uint32_t i = 0; i < block->thread_count; i++) {
    Thread *thread = &block->threads[i];
    thread->label = i + (view.joined ? block->state.number * block->thread_count : 0);
    thread->serial = execution->recording->serials[thread->label];
  }
}

static void start_block(Scheduler *scheduler)
{
  Execution *execution = scheduler->execution;
  uint32_t slot = 0;
  while (scheduler->blocks[slot].is_resident)
    slot++;
  int32_t launch = (int32_t)execution->launches->len - 1;
  int64_t number = scheduler->next_block++;
  Block *block = &scheduler->blocks[slot];
  *block = (Block){.state = {.launch = launch, .number = number, .slot = slot, .pass = 1},
                   .is_resident = true,
                   .is_viewed = view_has(execution->plan.view, launch, number),
                   .thread_count = scheduler->block_size,
                   .warp_count = (scheduler->block_size + WARP_SIZE - 1) / WARP_SIZE,
                   .threads = scheduler->threads + ((size_t)slot * scheduler->block_size),
                   .paces = scheduler->paces + ((size_t)slot * scheduler->block_size),
                   .stopped = {[STOP_FUEL] = scheduler->block_size}};
  block_order_start(&block->state.order, number + 1, scheduler->block_size);
  uint8_t *arena = scheduler->slots + (slot * slot_bytes(scheduler));
  scheduler->device->clear(scheduler->device, arena, slot_bytes(scheduler));
  start_threads(scheduler, block, arena);
  scheduler->resident[scheduler->resident_count++] = block;
  scheduler->launch->blocks_run++;
  View view = execution->plan.view;
  bool is_near_view = launch == view.launch && ABS(number - view.block) <= TRACE_HANDOFF_NEIGHBOURS;
  if (is_near_view || (view.launch != NONE && number < TRACE_MAX_HANDOFF_BLOCKS))
    block->handoffs = g_array_new(FALSE, FALSE, sizeof(Handoff));
  progress_report((Progress){launch, number, dim3_volume(scheduler->call->grid)});
  if (block->is_viewed)
    start_recording(scheduler, block);
}

static void take_access(Scheduler *scheduler, Block *block, unsigned thread, const LogEntry *entry)
{
  Execution *execution = scheduler->execution;
  if (entry->fault)
    check_entry(execution->faults, &block->state, thread, entry);
  if (entry->mapped == MAPPED_LOCAL)
    return;
  scheduler->launch->accesses++;
  Pace *pace = &block->paces[thread];
  block->busy_threads += pace->busy_pass != block->state.pass;
  pace->busy_pass = block->state.pass;
  pace->latest_access = entry->site;
  if (entry->fault > ACCESS_UNINITIALIZED)
    return;
  int64_t writer = races_access(scheduler->races, &block->state, thread, entry);
  if (block->handoffs && entry->mapped == MAPPED_GLOBAL)
    handoffs_add(block->handoffs, execution->memory, &block->state, entry, writer);
  if (entry->address == execution->plan.watch && entry->kind == LOG_STORE &&
      block->state.launch < execution->plan.watch_before)
    execution->last_writer = block_occurrence(&block->state, (int32_t)thread, entry->site);
}

static void take_entry(Scheduler *scheduler, Block *block, unsigned thread, const LogEntry *entry)
{
  Execution *execution = scheduler->execution;
  GArray *values = scheduler->print_values;
  if (entry->kind <= LOG_STORE) {
    take_access(scheduler, block, thread, entry);
  } else if (entry->kind == LOG_FENCE) {
    ordering_fence(scheduler->ordering, &block->state.order, thread, entry->value != 0);
  } else if (entry->kind == LOG_PRINT_VALUE) {
    g_array_append_val(values, entry->value);
  } else if (entry->kind == LOG_PRINT_FORMAT) {
    printing_append(execution->printed, execution->platform.program, entry->value,
                    (const uint64_t *)values->data, values->len);
    g_array_set_size(values, 0);
  } else if (entry->kind > LOG_FENCE) {
    check_entry(execution->faults, &block->state, thread, entry);
  }
}

static void on_stopped(void *data, Thread *thread, const LogEntry *log)
{
  Scheduler *scheduler = data;
  Block *block = scheduler->blocks;
  if (scheduler->slot_count > 1)
    block += (uint32_t)(thread - scheduler->threads) / scheduler->block_size;
  for (uint32_t i = 0; i < thread->logged; i++)
    take_entry(scheduler, block, thread->number, &log[i]);
  if (thread->detailed) {
    recording_add(scheduler->execution->recording, block->state.pass, thread, log);
    thread->detailed = !scheduler->execution->recording->is_truncated;
  }

  block_move_lanes(block, thread->number / WARP_SIZE, 1U << thread->number % WARP_SIZE, STOP_FUEL,
                   thread->stop);
  block->paces[thread->number].loops += thread->loops;
  scheduler->launch->additions += thread->additions;
  block->round_depth = MAX(block->round_depth, thread->additions);
  scheduler->execution->steered |= thread->steered;
  scheduler->idle_loops += thread->loops;
  if (thread->stop == STOP_EXIT)
    scheduler->idle_loops = scheduler->idle_rounds = 0;
  thread->logged = thread->loops = thread->additions = 0;
  thread->fuel = FUEL_PER_ROUND;
}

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
                                                       in_order, on_stopped, scheduler});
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
    end_block(scheduler, block);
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
      start_block(scheduler);
    if (!scheduler->resident_count)
      break;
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
