/* Everything that the block on view logged, and what was read back after each of its passes. */
#pragma once

#include "record/calls.h"
#include "record/memory.h"
#include "record/view.h"

/* Past this many entries the rest of the view runs unrecorded. */
enum { MAX_RECORDED_ENTRIES = 1 << 20, MAX_RECORDED_PASSES = 2048 };

typedef struct {
  LogEntry entry;
  uint32_t pass;
  uint32_t time; /* its number among the entries of all the run's recordings */
  uint16_t thread;
  uint8_t split; /* Split: whether a new step may start here */
} RecordedEntry;

typedef enum { SPLIT_NEVER, SPLIT_AFTER_STORES, SPLIT_ALWAYS } Split;

/* An array that the block touched, or was passed. */
typedef struct {
  uint32_t id;
  Region region;
  int64_t shared_offset; /* as a GPU would lay it out, with no summaries between the arrays */
  int64_t kept_from, kept_count;
  Cell *initial;
  bool is_touched, is_dirty;
} RecordedArray;

typedef struct {
  uint32_t pass, id;
  GBytes *bytes;
} Snapshot;

/* One pass of joined launches. */
typedef struct {
  int32_t launch; /* NONE for a call by the host */
  uint32_t line, block_size;
} JoinedPass;

typedef struct {
  const Kernel *kernel; /* of the first launch, as is the context */
  View view;
  uint32_t thread_count;
  uint32_t block_index[3];
  LaunchContext context; /* its pointers are not valid */
  GArray *entries;       /* RecordedEntry */
  GArray *arrays;        /* RecordedArray */
  GArray *snapshots;     /* Snapshot */
  GArray *joined_passes; /* JoinedPass, from pass 1 on */
  bool is_truncated;
  bool is_one_of_many; /* a block in a view of the whole run */

  Memory *memory;
  const void *arena;
  double position; /* of the block in its grid, from 0 to 1 */
  Split next_split;
  size_t snapshot_bytes;
  uint32_t *serials; /* by thread: where its count of origins has got to */
  uint32_t *clock;   /* the next entry's time */
} Recording;

/* Call as the part's first block starts: it notes what the arrays hold. */
Recording *recording_new(Memory *memory, const Kernel *kernel, const LaunchContext *context,
                         const Thread *first_thread, View view, bool is_one_of_many,
                         uint32_t *clock);
void recording_free(Recording *recording);

/* For joined launches: each of these starts a pass, and the numbers of passes below are ignored. */
void recording_join_launch(Recording *recording, const Kernel *kernel, const LaunchContext *context,
                           int32_t launch);
void recording_add_host_call(Recording *recording, const Call *call);

/* `number` is the thread's in the detail. */
void recording_add(Recording *recording, uint32_t pass, uint16_t number, const Thread *thread,
                   const LogEntry *log);
void recording_end_pass(Recording *recording, uint32_t pass);

/* NULL if the block did nothing with that array. */
RecordedArray *recording_array(const Recording *recording, uint32_t id);

static inline const RecordedEntry *recording_entry(const Recording *recording, size_t index)
{
  return &g_array_index(recording->entries, RecordedEntry, index);
}

/* A label has only the low bits of a thread's number. It names the thread itself, or one of its
 * warp.
 */
static inline unsigned recorded_thread_of(const RecordedEntry *recorded, unsigned label)
{
  unsigned half = MAX_BLOCK_THREADS / 2;
  return recorded->thread + ((label - recorded->thread + half) % MAX_BLOCK_THREADS) - half;
}
