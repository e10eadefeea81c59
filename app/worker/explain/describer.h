/* What the describe*.c files share. */
#pragma once

#include "explain/describe.h"
#include "explain/places.h"
#include "explain/words.h"

#include <inttypes.h>

typedef struct {
  Trace *trace;
  const Fault *fault;
  const Program *program;
  const Recording *recording; /* nullable */
  Finding *finding;
  uint32_t launch_line; /* 0 if the source has none */
} Description;

/* The words for one kind. With no `describe`, the title is the kind's label and the detail is the
 * fault's reason. With no `label`, the picture shows the kind's. */
typedef struct {
  void (*describe)(const Description *description);
  const char *(*label)(const Description *description); /* given no finding and no recording */
  bool needs_recording;                                 /* it derives a formula */
} Describer;

/* By kind; a kind is in at most one. */
extern const Describer memory_describers[FINDING_KIND_COUNT], thread_describers[FINDING_KIND_COUNT];

static inline LineName description_line(const Description *description, Site site)
{
  return places_name_op(program_op(description->program, site));
}
