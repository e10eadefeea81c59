/* Hands what each thread logged in a round to the checks, the recording and the launch's counts. */
#include "check/access.h"
#include "record/handoffs.h"
#include "record/printing.h"
#include "engine/scheduler-private.h"

static void take_access(Scheduler *scheduler, Block *block, unsigned thread, const LogEntry *entry)
{
  Execution *execution = scheduler->execution;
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
  check_entry(execution->faults, &block->state, thread, entry);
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
  }
}

void scheduler_take_log(void *data, Thread *thread, const LogEntry *log)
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
