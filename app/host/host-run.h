/* Runs main or a host function, with the engine behind its CUDA calls. */
#pragma once

#include "engine/inquiry.h"
#include "host/host-code.h"

/* Fills in the whole trace but for its file, entries and device. run.n and run.padded_n
 * must be set. */
bool host_run(const Platform *platform, HostCode *code, const HostEntry *entry, const Setup *setup,
              Request request, Trace *trace, GError **error);
