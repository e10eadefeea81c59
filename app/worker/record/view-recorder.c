/* Feeds the recording with all that the blocks on view do, and tells it where steps may start. */
#include "record/recorders.h"

static bool is_in_view(const Scope *scope)
{
  View view = scope->launch->options->view;
  return view_has(view, scope->launch->number, view.block);
}

static void start_block(const Scope *scope)
{
  const LaunchState *launch = scope->launch;
  Block *block = scope->block;
  if (!block->is_viewed)
    return;
  View view = launch->options->view;
  const Kernel *kernel = launch->call->kernel;
  if (!launch->seen->recording)
    launch->seen->recording =
        recording_new(launch->memory, kernel, launch->context, block->threads, view);
  Recording *recording = launch->seen->recording;
  if (view.joined && block->number == 0)
    recording_join_launch(recording, kernel, launch->context, launch->number);
  for (uint32_t i = 0; i < block->thread_count; i++) {
    Thread *thread = &block->threads[i];
    thread->detailed = true;
    thread->label = i + (view.joined ? block->number * block->thread_count : 0);
    thread->serial = recording->serials[thread->label];
  }
}

static void record_batch(const Scope *scope, const Batch *batch)
{
  Recording *recording = scope->launch->seen->recording;
  for (size_t i = 0; scope->block->is_viewed && i < batch->count; i++) {
    Thread *thread = batch->threads[i];
    if (!thread->detailed)
      continue;
    recording_add(recording, scope->block->pass, thread, thread->log);
    thread->detailed = !recording->is_truncated;
  }
}

/* In code that relies on lockstep, each level of the tree starts with a volatile load. */
static void note_volatile_turn(const Scope *scope, Site site)
{
  Recording *recording = scope->launch->seen->recording;
  if (scope->block->is_viewed && program_op(scope->launch->program, site)->code == OP_LOAD &&
      recording->next_split == SPLIT_NEVER)
    recording->next_split = SPLIT_AFTER_STORES;
}

static void end_round(const Scope *scope, unsigned released)
{
  Observations *seen = scope->launch->seen;
  if (!scope->block->is_viewed)
    return;
  bool ends_view = block_has_ended(scope->block) && !scope->launch->options->view.joined;
  if (ends_view || released & RELEASED_BARRIER)
    recording_end_pass(seen->recording, scope->block->pass);
  else if (released)
    seen->recording->next_split = released & RELEASED_SHUFFLE ? SPLIT_ALWAYS : SPLIT_AFTER_STORES;
  seen->view_has_ended |= ends_view;
}

/* Of joined launches, each whole launch is one pass. */
static void end_launch(const Scope *scope)
{
  const LaunchState *launch = scope->launch;
  View view = launch->options->view;
  if (!view.joined || !launch->seen->recording)
    return;
  recording_end_pass(launch->seen->recording, 0);
  launch->seen->view_has_ended = !view_has(view, launch->number + 1, NONE);
}

const Listener view_recorder = {
    .wants = HOLDS_ANYTHING,
    .launch_start = is_in_view,
    .block_start = start_block,
    .batch = record_batch,
    .volatile_turn = note_volatile_turn,
    .round_end = end_round,
    .launch_end = end_launch,
};
