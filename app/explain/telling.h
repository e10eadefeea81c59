/* What the describe*.c files share. */
#pragma once

#include "explain/describe.h"
#include "explain/words.h"

#include <inttypes.h>

typedef struct {
  Trace *trace;
  const Fault *fault;
  const Program *program;
  const Recording *recording; /* nullable */
  Finding *finding;
} Telling;

/* describe-memory.c */
void tell_out_of_bounds(const Telling *telling);
void tell_uninitialized(const Telling *telling);
void tell_bad_pointer(const Telling *telling);
void tell_division(const Telling *telling);

/* describe-threads.c */
void tell_race(const Telling *telling);
void tell_divergence(const Telling *telling);
void tell_warp_mask(const Telling *telling);
void tell_no_progress(const Telling *telling);

static inline uint32_t telling_line(const Telling *telling, Site site)
{
  return program_op(telling->program, site)->line;
}
