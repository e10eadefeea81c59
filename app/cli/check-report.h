/* The ways in which `check` reports a run. */
#pragma once

#include "advice/advice.h"

/* `suggestions` and `as_written` are nullable in all of these. */
void print_text_report(const Trace *trace, const GPtrArray *suggestions, const Trace *as_written);
void print_json_report(const Trace *trace, const GPtrArray *suggestions, const Trace *as_written);

/* "2 errors (out-of-bounds, wrong-result); the result is wrong". Free the result. */
char *describe_outcome(const Trace *trace);

/* The best fix for a finding, with what came of trying it; NULL if it has none. Free it. */
char *describe_fix(const GPtrArray *suggestions, unsigned finding);

/* Every table of the trace as JSON, one row a line; equal traces give equal text. Free it. */
char *format_trace(const Trace *trace);
