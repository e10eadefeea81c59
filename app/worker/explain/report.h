/* Turns a finished run into a trace. It replays the run as often as it takes to tell causes from
 * consequences, to explain them, and to record the block that is best to view. */
#pragma once

#include "compile/source-facts.h"
#include "judge/verdict.h"
#include "protocol/request.h"

typedef struct {
  Replayable run;
  Request request;
  int32_t first_launch, later_launches; /* of the scan that is judged, and how many follow it */

  /* Of the host code that made the calls; NULL for a bare kernel. */
  const HostLog *host_log;
  uint32_t entry_line, read_line, changed_input_line; /* see HostResult */
  SourceFacts *source;
  uint32_t written_line; /* of the launch that a bare kernel was given; or 0 */
} ReportJob;

/* The options for the first run. */
RunOptions report_first_options(Request request);

/* Fills in launches, calls, findings, outputs, detail and the verdict. `trace->run.file` must be
 * set. Takes over `first`, a finished run of the calls. */
bool report_write(const ReportJob *job, Execution *first, Trace *trace, GError **error);
