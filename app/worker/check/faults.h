/* Collects what the checks notice. Occurrences of one kind, in one kernel and on one array, make
 * one fault, however many there are. Faults hold facts only; explain/ puts them into words. */
#pragma once

#include "record/memory.h"
#include "record/occurrence.h"
#include "record/view.h"

enum { MAX_FAULT_MARKS = 4096 };

/* What tells faults of one kind apart. */
typedef enum {
  VARIANT_PLAIN,
  VARIANT_BEFORE_START, /* a plain bad index is past the end */
  VARIANT_OUTSIDE_ROW,
  VARIANT_BETWEEN_BLOCKS, /* of a race */
  VARIANT_SAME_VALUE,
  VARIANT_RETURNED, /* a barrier that some threads never reach because they have ended */
  VARIANT_CALLER_UNNAMED,
  VARIANT_LANE_ABSENT,
  VARIANT_LANE_PASSED_BY,
  VARIANT_SOURCE_ABSENT,
} Variant;

typedef struct {
  uint64_t words[MAX_BLOCK_THREADS / 64];
} ThreadSet;

typedef enum { USE_NONE, USE_BRANCH, USE_INDEX, USE_RESULT } Use;

typedef struct Fault {
  FindingKind kind;
  Variant variant;
  Severity severity;
  bool is_fatal; /* a GPU would not survive it */
  const Kernel *kernel;
  Region array; /* as it was at the first occurrence; no name if the fault has no array */

  Occurrence first; /* by launch, block and pass */
  Occurrence other; /* the access that it races with, or the barrier where others wait */
  int64_t count, writes;
  int64_t index_min, index_max;
  ThreadSet threads, other_threads; /* in the first block */
  BlockSet blocks;                  /* in the first launch */
  GArray *sites;                    /* Site */
  GArray *marks;                    /* Occurrence, in the block on view */

  Use use; /* what an undefined value went on to decide */
  Site use_site;
  LaunchField field;
  char *reason; /* a sentence, which the fault owns; nullable */

  struct Fault *cause; /* the fault that the trace shows this one to follow from */
} Fault;

typedef struct {
  const Program *program;
  const Memory *memory;
  const Kernel *kernel; /* the one that is running */
  View view;
  GPtrArray *all;  /* Fault, in the order that they were first noticed */
  Fault **by_site; /* the latest that each site had */
  Fault *fatal;    /* the first fatal one */
} Faults;

Faults *faults_new(const Memory *memory, View view);
void faults_free(Faults *faults);

/* Returns the fault that it now belongs to, which `faults` owns. `other` is nullable. A new fault
 * is an error; the caller may lower that. */
Fault *faults_add(Faults *faults, FindingKind kind, Variant variant, const Occurrence *occurrence,
                  const Occurrence *other);

/* The first fault with the site whose kind is among `kinds` (bits 1 << kind), or NULL. */
Fault *faults_at_site(const Faults *faults, Site site, uint32_t kinds);

/* Makes `fault` a consequence of `cause`, unless it has one, either is NULL, or that would make a
 * circle. */
void fault_follows(Fault *fault, Fault *cause);
Fault *fault_root(Fault *fault);

static inline bool thread_set_has(const ThreadSet *set, unsigned thread)
{
  return set->words[thread / 64] >> thread % 64 & 1;
}

static inline void thread_set_add(ThreadSet *set, unsigned thread)
{
  set->words[thread / 64] |= (uint64_t)1 << thread % 64;
}
