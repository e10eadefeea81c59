/* Runs main or a host function, with the engine behind its CUDA calls. */
#pragma once

#include "explain/report.h"
#include "host/build/host-code.h"

typedef struct {
  const Platform *platform;
  HostCode *code;
  HostEntry *entry;
  const Setup *setup;
  Request request;
  bool is_hurried; /* see hurry.h */
} HostJob;

/* What kept a program from its work, through no fault of its own. The strings are the trace's. */
typedef struct {
  const char *cut_short;    /* why, as a clause; nullable */
  const char *missing_file; /* the first that it could not open for reading; nullable */
} Setback;

/* Fills in the whole trace but for its file, entries and device. run.n and run.padded_n
 * must be set. */
bool host_run(const HostJob *job, Trace *trace, Setback *setback, GError **error);
