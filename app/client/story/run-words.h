/* Puts a run's notes and arguments into words. Free the results. */
#pragma once

#include "trace/trace.h"

/* A sentence on the arguments that were guessed, if any, and one for each of Trace.notes. */
GStrv run_describe_notes(const Trace *trace);

/* "input", "zeros on the device", "8". */
char *run_describe_argument(const Trace *trace, unsigned index);

/* "in = input, out = output, n = 8"; for main, its own arguments. */
char *run_describe_arguments(const Trace *trace);
