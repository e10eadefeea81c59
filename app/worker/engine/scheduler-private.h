/* The state of one launch, shared by scheduler.c, residency.c and intake.c. */
#pragma once

#include "engine/block.h"
#include "engine/scheduler.h"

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

/* residency.c. A scheduler needs its first five fields set before it starts. */
void scheduler_start(Scheduler *scheduler);
void scheduler_finish(Scheduler *scheduler);
void scheduler_start_block(Scheduler *scheduler); /* the next one, in a free slot */
void scheduler_end_block(Scheduler *scheduler, Block *block);

/* intake.c: a device calls this for each thread of a round. `data` is the scheduler. */
void scheduler_take_log(void *data, Thread *thread, const LogEntry *log);
