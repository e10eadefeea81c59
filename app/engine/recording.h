/* Everything that the block on view logged, and what was read back after each of its passes. */
#pragma once

#include "engine/memory.h"

/* Past this many entries the rest of the block runs unrecorded. */
enum { MAX_RECORDED_ENTRIES = 1 << 20, MAX_RECORDED_PASSES = 2048 };

typedef struct {
  LogEntry entry;
  uint32_t pass;
  uint16_t thread;
  uint8_t split; /* Split: whether a new step may start here */
} Recorded;

typedef enum { SPLIT_NEVER, SPLIT_AFTER_STORES, SPLIT_ALWAYS } Split;

/* An array that the block touched, or was passed. */
typedef struct {
  uint32_t id;
  Region region;
  int64_t kept_from, kept_count;
  Cell *initial;
  bool is_touched, is_dirty;
} Watched;

typedef struct {
  uint32_t pass, id;
  GBytes *bytes;
} Snapshot;

typedef struct {
  const Kernel *kernel;
  int32_t launch;
  int64_t block;
  uint32_t thread_count;
  uint32_t block_index[3];
  LaunchContext context; /* its pointers are not valid */
  GArray *entries;       /* Recorded */
  GArray *arrays;        /* Watched */
  GArray *snapshots;     /* Snapshot */
  bool is_truncated;

  Memory *memory;
  const void *arena;
  double position; /* of the block in its grid, from 0 to 1 */
  Split next_split;
  size_t snapshot_bytes;
} Recording;

/* Call as the block starts: it notes what the arrays hold. */
Recording *recording_new(Memory *memory, const Kernel *kernel, const LaunchContext *context,
                         const Thread *first_thread, int32_t launch, int64_t block);
void recording_free(Recording *recording);

void recording_add(Recording *recording, uint32_t pass, const Thread *thread, const LogEntry *log);
void recording_end_pass(Recording *recording, uint32_t pass);

/* NULL if the block did nothing with that array. */
Watched *recording_array(const Recording *recording, uint32_t id);

static inline const Recorded *recording_entry(const Recording *recording, size_t index)
{
  return &g_array_index(recording->entries, Recorded, index);
}
