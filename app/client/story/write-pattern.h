/* The shape of a step's writes, from which it is named. */
#pragma once

#include "story/story-tables.h"

/* Writes of one kind. */
typedef struct {
  int64_t count;
  const Write *first;  /* to the array that gets most of them */
  int64_t least, most; /* of their strides */
} Tally;

typedef struct {
  Tally swaps;    /* a down-sweep's copy and sum */
  Tally joins;    /* a cell and another of its array, joined in the first one's column */
  Tally computed; /* any other sum or operation */
  Tally copies, constants;
  int64_t spacing;    /* the least distance between neighbouring joins; 0 if there is only one */
  int64_t widest_fan; /* joins in a row that add the same cell */
  bool is_serial;     /* most sums build on their own thread's last */
  bool repeats;       /* a cell is joined more than once, so there are several levels in one */
  bool loads;         /* the joins are in a shared array that the step also loads */
  bool changes_track; /* the joins go from one buffer to another */
  bool looks_right;   /* most joins' other operands lie to their right */
} WritePattern;

WritePattern write_pattern_measure(const Story *story, Slice writes);

/* How many columns to the right the copies into an array move their values. False if they differ.
 */
bool write_pattern_find_shift(const Story *story, Slice writes, int32_t array, int64_t *shift);
