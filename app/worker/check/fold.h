/* Folds consequences into their causes, and sorts what is left. The faults of kernels, of host code
 * and of the result all go through here. */
#pragma once

#include "check/faults.h"

/* Returns the faults that are events of their own: errors first, then by when they happened, with a
 * wrong result as the last error. Those with no cause are reported. The others follow from an
 * earlier call of the host code, and only add words to its finding. `log` is NULL for a bare
 * kernel.
 */
GPtrArray *faults_fold(Faults *faults, const HostLog *log);

/* The kinds of all that follows from a fault, but for its own kind, as bits. */
uint32_t faults_consequences(const Faults *faults, const Fault *cause);

/* Its place on the host code's timeline: its own call, or its launch. */
const ErrorPath *fault_path(const Fault *fault, const HostLog *log);
