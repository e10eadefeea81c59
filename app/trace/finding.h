/* A finding is one cause of failure, however many accesses it spoils. Marks place it in the
 * picture. All text is plain UTF-8, never markup. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An index that refers to nothing, in any int32_t index field of a trace. */
enum { NONE = -1 };

typedef enum {
  FINDING_OUT_OF_BOUNDS,
  FINDING_RACE,
  FINDING_UNINITIALIZED_READ,
  FINDING_BARRIER_DIVERGENCE,
  FINDING_WARP_MASK,
  FINDING_LOCKSTEP,
  FINDING_INVALID_LAUNCH,
  FINDING_NULL_POINTER,
  FINDING_HOST_POINTER,
  FINDING_DEVICE_POINTER,
  FINDING_USE_AFTER_FREE,
  FINDING_BAD_COPY,
  FINDING_BAD_FREE,
  FINDING_ALLOCATION_FAILED,
  FINDING_LEAK,
  FINDING_MISALIGNED,
  FINDING_DIVISION_BY_ZERO,
  FINDING_ASSERT,
  FINDING_NO_PROGRESS,
  FINDING_WRONG_RESULT,
  FINDING_KIND_COUNT
} FindingKind;

typedef enum { SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* The part of a launch that CUDA would refuse. */
typedef enum { FIELD_NONE, FIELD_GRID, FIELD_BLOCK, FIELD_SHARED } LaunchField;

enum { FINDING_MAX_LINES = 16 };

typedef struct {
  FindingKind kind;
  Severity severity;
  uint32_t consequences; /* bit 1 << kind for each kind that only follows from this one */
  LaunchField field;

  const char *file;
  uint32_t line_count;
  uint32_t lines[FINDING_MAX_LINES]; /* ascending */

  /* The first occurrence. */
  int32_t launch; /* index into Trace.launches, or NONE */
  int64_t block;  /* linear block number, or NONE */
  int32_t thread; /* linear thread number in that block, or NONE */
  uint32_t pass;  /* from 1; 0 if it has none */
  int32_t step;   /* index into Trace.steps; NONE if it is not in the block on view */

  const char *array; /* the kernel's name for it; nullable */
  int64_t count;     /* accesses, threads or outputs affected */
  bool has_indices;
  int64_t index_min, index_max;

  const char *title;   /* "tree[-1] is out of bounds" */
  const char *where;   /* "Threads 0–2, lines 26–28"; nullable */
  const char *detail;  /* "9 reads and 6 writes. tree runs from 0 to 5."; nullable */
  const char *formula; /* code: "right = 0 * (2 * 0 + 2) - 1 = -1"; nullable */
  const char *cause;   /* "stride is 0 because it was ..."; nullable */

  /* With host code: which call CUDA reports it at and in what words, or that a GPU may stay
   * silent. Nullable. */
  const char *surfaces;
} Finding;

/* Where a finding shows in the block on view: a cell (array, index), a thread, or both. Accesses
 * that are out of bounds need no marks: their events carry EVENT_OUT_OF_BOUNDS. */
typedef struct {
  int32_t finding; /* index into Trace.findings; its kind decides the look */
  int32_t step;
  int32_t array; /* or NONE */
  int64_t index;
  int32_t thread;    /* or NONE */
  const char *label; /* a few words to print beside it, on at most one mark a step; nullable */
} Mark;

const char *finding_kind_name(FindingKind kind); /* "out-of-bounds" */

/* All of a finding's words as one line. Free the result. */
char *finding_message(const Finding *finding);

/* Keeps the lines ascending and distinct; past FINDING_MAX_LINES they are dropped. */
void finding_add_line(Finding *finding, uint32_t line);
