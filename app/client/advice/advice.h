/* Looks for what to try next after a run. Nothing is suggested on a hunch: every
 * suggestion has been run, on the CPU, and did what it says. */
#pragma once

#include "runs/worker.h"

/* The search makes at most this many runs; fewer when each is long. */
enum { ADVICE_MAX_RUNS = 96 };

typedef enum {
  SUGGESTION_FIX,     /* keeps the user's n and input, and removes a finding */
  SUGGESTION_COMPARE, /* the nearest size that works */
  SUGGESTION_SHRINK,  /* a size that is small enough to read, with the same finding */
} SuggestionKind;

typedef struct {
  SuggestionKind kind;
  char *label;  /* for a button: "Pad to 8 with zeros", "Compare with n = 8" */
  Setup *setup; /* the whole setup to load; its source may differ from the user's */

  /* Fixes only. */
  uint64_t removes;   /* see suggestion_removes() */
  unsigned remaining; /* errors that the rerun still had */
  unsigned warnings;  /* likewise */
  int64_t passes;     /* of the rerun, over its launches */
} Suggestion;

/* Returns Suggestions, perhaps none: the fixes, best first, and then the other kinds. `trace` is
 * the run of `setup`, at any Record. It blocks, so the window calls it on a thread, with a worker
 * of its own. NULL means that it was cancelled. */
GPtrArray *advice_search(Worker *worker, const Setup *setup, const Trace *trace,
                         GCancellable *cancellable, GError **error);

/* Whether it is a fix for that index of Trace.findings. */
bool suggestion_removes(const Suggestion *suggestion, unsigned finding);

/* "Tried: no problems remain." or "Tried: 1 problem remains."; for fixes. Free the result. */
char *suggestion_outcome(const Suggestion *suggestion);
