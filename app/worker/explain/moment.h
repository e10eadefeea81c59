/* Writes an operation back as the C that it came from, with names or with one thread's values. */
#pragma once

#include "record/recording.h"

/* A thread just before one of its recorded entries. */
typedef struct {
  const Recording *recording;
  const Program *program;
  unsigned thread;
  unsigned before; /* an index into the recording's entries */
} Moment;

/* NULL if part of it can't be written. Free the result. */
char *moment_text(const Moment *moment, Site site, bool with_values);

/* Integer expressions only; false if a part is not known. */
bool moment_value(const Moment *moment, Site site, int64_t *value);

/* The index of the thread's latest assignment to the slot, or NONE. */
int32_t moment_last_assignment(const Moment *moment, uint32_t slot);

/* Looks through casts, and through temporaries that are set in one place. */
Site moment_core(const Moment *moment, Site site);
