/* Runs a file the way that its user most likely means.
 *
 * The first choice is the setup's entry, or main, or the likeliest scan. If that can't get as far
 * as a scan, other ways are tried on a small input: arguments for main, padding, and, unless the
 * setup names its entry, the other entries. The first that scans is taken, and the trace's notes
 * say why. If none does, the answer is the first choice's. */
#pragma once

#include "guess/attempt.h"

Trace *entry_search_run(const Bench *bench, const Setup *setup, Request request, GError **error);
