/* Looks for a way to see a program's scan when its main fixes n at more than fits on screen: one of
 * its host functions or kernels, alone, at a small n. */
#pragma once

#include "runs/worker.h"

bool small_run_is_wanted(const Trace *trace);

/* Blocks while it tries a few setups on the CPU, and returns the one that is most like `trace`,
 * the run of `setup`. NULL if none of them draws a tree. */
Setup *small_run_find(Worker *worker, const Setup *setup, const Trace *trace,
                      GCancellable *cancellable);
