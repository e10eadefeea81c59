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

/* The words for one kind. With no `tell`, the title is the kind's label and the detail is the
 * fault's reason. With no `label`, the picture shows the kind's. */
typedef struct {
  void (*tell)(const Telling *telling);
  const char *(*label)(const Telling *telling); /* given no finding and no recording */
  bool needs_recording;                         /* it derives a formula */
} Teller;

/* By kind; a kind is in at most one. */
extern const Teller memory_tellers[FINDING_KIND_COUNT], thread_tellers[FINDING_KIND_COUNT];

static inline uint32_t telling_line(const Telling *telling, Site site)
{
  return program_op(telling->program, site)->line;
}
