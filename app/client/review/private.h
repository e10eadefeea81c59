/* What the files of a review share. */
#pragma once

#include "review/review.h"

typedef struct {
  Worker *worker;
  ReviewOptions options;
  int64_t budget; /* what is left */
  Review *review;
} Reviewer;

/* claim.c. A run is NULL if it fails, or would pass the budget. */
Trace *reviewer_run(Reviewer *reviewer, const Setup *setup, Request request);
Claim *claim_new(const Setup *setup, uint32_t scan, Trace *trace); /* the trace is nullable */
void claim_free(Claim *claim);

/* The setup for another entry of the same source, with nothing given but its size and input. */
Setup *setup_for_entry(const Setup *setup, const char *entry);

/* claim-tests.c: finishes testing a claim whose own run could not. */
void claim_confirm(Reviewer *reviewer, Claim *claim);
void claim_test_when_small(Reviewer *reviewer, Claim *claim);

/* Returns the setup of the function that main's scan goes through, if that can be called as main
 * calls it; else NULL. The function becomes a claim of its own if it fails. */
Setup *claim_test_wrapper(Reviewer *reviewer, Claim *claim);

/* claim-sizes.c: `setup` is the claim's own, or its wrapper's. */
/* A kernel alone is tried at one more size if its file gives it more threads than n: the largest
 * power of two that they cover. Otherwise this is 0. */
int64_t trace_full_block_size(const Trace *trace);
bool claim_takes_sizes(const Claim *claim);
void claim_try_sizes(Reviewer *reviewer, Claim *claim, const Setup *setup);
