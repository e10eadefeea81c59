/* One entry's run with nothing left to guess. guess/ makes it, and it borrows all that it holds. */
#pragma once

#include "setup/setup.h"

/* What a main that is mostly a benchmark may use before it is cut short. It counts accesses, not
 * seconds, so a run ends at the same place on every machine. */
typedef struct {
  int64_t values;                 /* in its input, or in one copy */
  int64_t accesses;               /* by all its kernels */
  int64_t accesses_before_repeat; /* past these, it may not start its scan again */
} Budget;

typedef struct {
  ScanData data;
  int64_t padded_n;
  GArray *arguments; /* Argument; NULL for main */
  /* For a bare kernel, its whole launch. For host code, what replaces parts of its own. */
  LaunchOptions launch;
  const char *program_arguments; /* nullable */
  const Budget *budget;          /* nullable */
} Invocation;

static inline Argument *invocation_argument(const Invocation *invocation, unsigned index)
{
  return &g_array_index(invocation->arguments, Argument, index);
}

/* The bytes of an array argument's first n elements, or of all if it is shorter. */
uint64_t invocation_scanned_bytes(const Invocation *invocation, const Argument *array);

/* What an array argument starts with: the input or its own values, and then zeros. */
GBytes *invocation_contents(const Invocation *invocation, const Argument *array, GError **error);
