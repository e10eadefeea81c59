/* Shares numbered jobs among threads that each have a worker of their own. */
#pragma once

#include "runs/worker.h"

/* Returns false to have no more jobs started. */
typedef bool (*JobFunc)(Worker *worker, unsigned job, void *data);

/* Starts jobs 0 to count - 1 in order, and blocks until those started are done. */
void worker_pool_run(unsigned count, JobFunc run, void *data);
