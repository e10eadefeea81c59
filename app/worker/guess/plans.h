/* A way to run a file that differs from the first choice, and the list of those worth trying. */
#pragma once

#include "guess/attempt.h"

/* What a trial must show for the detour to be taken. The wilder the guess, the more. */
typedef enum {
  PROOF_FAULT,  /* an error in a kernel that ran, or any of the below */
  PROOF_JUDGED, /* a result that is right or wrong */
  PROOF_CLEAN,  /* a right result, and no error */
} Proof;

typedef struct Detour {
  Target target;
  char *program_arguments; /* nullable */
  char *pad;               /* nullable */
  GStrv arguments;         /* nullable */
  char *note;              /* what is done instead, as a clause */
  Proof proof;
} Detour;

/* Detours, likeliest first. `trace` is the first choice's run, if it got one. */
GPtrArray *detours_list(const Compiled *compiled, const Setup *setup, Target first,
                        const Trace *trace);
void detour_free(Detour *detour);

/* For an entry that takes no length and overran its input: the length that it wants. Else 0. */
int64_t detour_fixed_length(const Setup *setup, Target target, const Trace *trace);

/* The setup to run it with, which borrows from both. */
Setup detour_apply(const Detour *detour, const Setup *setup);
