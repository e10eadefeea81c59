/* A way to run a file that differs from the first choice, and the list of those worth trying. */
#pragma once

#include "entry/attempt.h"

typedef struct Detour {
  Target target;
  char *program_arguments; /* nullable */
  char *pad;               /* nullable */
  char *note;              /* what is done instead, as a clause */
  bool is_named_scan;      /* so a fault counts even where no result can be judged */
} Detour;

/* Detours, likeliest first. `trace` is the first choice's run, if it got one. */
GPtrArray *detours_list(const Compiled *compiled, const Setup *setup, Target first,
                        const Trace *trace);
void detour_free(Detour *detour);

/* For an entry that takes no length and overran its input: the length that it wants. Else 0. */
int64_t detour_fixed_length(const Setup *setup, Target target, const Trace *trace);

/* The setup to run it with, which borrows from both. */
Setup detour_apply(const Detour *detour, const Setup *setup);
