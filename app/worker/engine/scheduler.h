/* Runs one launch as rounds on a device, and feeds what the threads log to the checks.
 *
 * A bounded set of blocks is resident. Threads that are ready run together; then barriers and
 * collectives are settled; then threads that wait at an atomic or a volatile access run one at a
 * time, in (block, thread) order. So a race-free run is the same on every device. */
#pragma once

#include "engine/execution.h"

/* A launch makes no progress when this many loop iterations go by, plus so many for each 4 bytes of
 * global memory, without any thread ending. A round counts as some iterations itself. */
enum { PATIENCE_LOOPS = 1 << 23, PATIENCE_LOOPS_PER_WORD = 64, LOOPS_PER_ROUND = 64 };

/* Fills in the launch's counts. A failure is left as the device's error. */
void scheduler_launch(Execution *execution, const Call *call, const Code *code, Launch *launch);
