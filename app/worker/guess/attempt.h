/* One run of one entry, from the compiled source to the trace. */
#pragma once

#include "guess/compiled.h"
#include "host/host-run.h"

/* What stays the same from one attempt at a source to the next. */
typedef struct {
  Platform platform;
  Device *cpu; /* for guesses */
  Compiled *compiled;
} Bench;

/* Host code, or a kernel; with neither, the kernel that the setup names or suggests. */
typedef struct {
  HostEntry *host;
  const Kernel *kernel;
  bool is_hurried; /* a main that may be cut short: see host/hurry.h */
} Target;

static inline bool target_is_main(Target target)
{
  return target.host && host_entry_is_main(target.host);
}

/* Only for one that has host code or a kernel. */
static inline const char *target_name(Target target)
{
  return target.host ? target.host->name : target.kernel->name;
}

/* It has a trace, or else the error that kept it from running at all. */
typedef struct {
  Trace *trace;
  GError *error;
  Setback setback;
} Attempt;

Attempt attempt_run(const Bench *bench, Target target, const Setup *setup, Request request);
void attempt_clear(Attempt *attempt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)
