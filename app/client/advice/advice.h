/* Looks for what to try next after a run. Nothing is suggested on a hunch: every
 * suggestion has been run, on the CPU, and did what it says. */
#pragma once

#include "runs/worker.h"

/* The search makes at most this many runs; fewer when each is long. */
enum { ADVICE_MAX_RUNS = 97 };

typedef enum {
  SUGGESTION_FIX,     /* keeps the user's n and input, and removes a finding */
  SUGGESTION_INPUT,   /* a finding's counterexample */
  SUGGESTION_COMPARE, /* the nearest size that works */
  SUGGESTION_SHRINK,  /* a size that is small enough to read, with the same finding */
  SUGGESTION_BREAK,   /* after a clean run: a size at which it fails */
} SuggestionKind;

typedef struct {
  SuggestionKind kind;
  char *label;  /* for a button: "Pad to 8 with zeros", "Compare with n = 8" */
  Setup *setup; /* the whole setup to load; its source may differ from the user's */

  /* Fixes only. */
  uint64_t removes;   /* see suggestion_removes() */
  unsigned remaining; /* errors that the rerun still had */
} Suggestion;

/* Returns Suggestions, perhaps none: the fixes, best first, and then the other kinds. `trace` is
 * the run of `setup`, at any Record. It blocks, so the window calls it on a thread, with a worker
 * of its own. NULL means that it was cancelled. */
GPtrArray *advice_search(Worker *worker, const Setup *setup, const Trace *trace,
                         GCancellable *cancellable, GError **error);

/* Whether a search could find anything: the run has errors or a counterexample, or is a clean first
 * look at host code that takes n, which one block and a power of two may flatter. */
bool advice_is_wanted(const Setup *setup, const Trace *trace);

/* Whether it is a fix for that index of Trace.findings. */
bool suggestion_removes(const Suggestion *suggestion, unsigned finding);

/* "Tried: no problems remain." or "Tried: 1 problem remains."; for fixes. Free the result. */
char *suggestion_outcome(const Suggestion *suggestion);
