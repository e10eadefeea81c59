/* Runs a list of calls, replays it as often as it takes to tell causes from consequences and to
 * explain them, and writes the trace. */
#pragma once

#include "judge/result.h"
#include "engine/execution.h"
#include "protocol/request.h"
#include "setup/setup.h"

typedef struct {
  Platform platform;
  const GArray *calls;
  Request request;
  Expect expect;
  const Setup *host_setup; /* of the host code that made the calls; NULL for a bare kernel */
} Inquiry;

/* The plan for the first run. */
Plan inquiry_plan(Request request);

/* Fills in launches, findings, outputs, detail and the verdict. `trace->run.file` must be set.
 * Takes over `first`, a finished run of the calls. */
bool inquiry_conclude(const Inquiry *inquiry, Execution *first, Trace *trace, GError **error);

Evidence inquiry_evidence(const Execution *execution);
Judgement inquiry_judge(const Execution *execution, Expect expect);
