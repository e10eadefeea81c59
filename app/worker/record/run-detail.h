/* Merges the recordings of a whole run into one trace, in which blocks step together. */
#pragma once

#include "record/detail.h"

/* Returns a Detail for each recording. Each has a trace of its own, and maps that into `trace`. */
GPtrArray *run_detail_write(Trace *trace, const GPtrArray *recordings);
