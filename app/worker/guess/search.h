/* Runs a file the way that its user most likely means.
 *
 * The first plan is the setup's entry, or main, or the likeliest scan. If that can't get as far as
 * a scan, the fallback plans are tried on a small input. The first that scans is taken, and a note
 * says why. If none does, the answer is the first plan's. */
#pragma once

#include "guess/attempt.h"

/* An error comes with the source's entries as its choices. */
Trace *search_plans(const RunContext *context, Request request, GError **error);
