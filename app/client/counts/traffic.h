/* What the blocks of a whole run handed to one another, and which of them went wrong. */
#pragma once

#include "story/phrase.h"

typedef struct {
  int32_t launch; /* NONE for no block at all */
  int64_t block;
} BlockAt;

typedef struct {
  const Handoff *rows;
  guint count;
} Traffic;

Traffic traffic_of_block(const Trace *trace, BlockAt at);

/* An array of which each block of a launch reads, or writes, one cell at most: the block sums. */
typedef struct {
  uint32_t buffer;
  const char *array;
} SumArray;

enum { MAX_SUM_ARRAYS = 3 };

/* Fills `found` with up to MAX_SUM_ARRAYS of them, and returns how many. */
int traffic_find_sums(const Trace *trace, int32_t launch, bool written, SumArray *found);

/* The widest run of cells that a block wrote, or else read; NULL if it touched only single ones. */
const Handoff *traffic_tile(Traffic traffic);

/* Whether the row reads a value that another block of its launch made. Flags count only in a launch
 * that hands on nothing else. */
bool traffic_is_look_back(const Handoff *row, bool counts_flags);
bool traffic_has_look_back(const Trace *trace, int32_t launch, bool counts_flags);

/* The blocks that a block looked back at: "2", "0–2" or "5 blocks"; empty if none. */
Phrase traffic_name_predecessors(Traffic traffic, bool counts_flags);

/* Whether the finding is known to have happened in the block; and the first that is, or NONE. */
bool traffic_has_fault(const Finding *finding, BlockAt at);
int32_t traffic_fault(const Trace *trace, BlockAt at);

bool traffic_is_on_view(const Trace *trace, BlockAt at);

/* All of that in a few lines. Free the result. */
char *traffic_describe(const Trace *trace, BlockAt at);
