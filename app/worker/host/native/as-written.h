/* Builds a source with nvcc and runs it on the real GPU, with none of our checks. */
#pragma once

#include "record/calls.h"

/* `calls` are a bare kernel's; with NULL, the file's own main runs. Fills in what
 * RECORD_AS_WRITTEN promises. The program gets the GPU that it would get from a shell: CUDA's
 * first, unless it chooses another. */
bool as_written_run(const Setup *setup, const GArray *calls, Trace *trace, GError **error);
