/* A queue runs jobs on one worker, off the main thread and one at a time. Only the newest job
 * matters: it replaces any that is waiting, and the result of an older one is never delivered. */
#pragma once

#include "runs/worker.h"

typedef struct JobQueue JobQueue;

typedef struct {
  /* On another thread. Keeps its result in `job`. */
  bool (*work)(gpointer job, Worker *worker, GCancellable *cancellable, GError **error);
  /* On the main thread; `error` is NULL if the work succeeded. It may free the queue. */
  void (*done)(gpointer job, const GError *error, gpointer user_data);
  GDestroyNotify free;
} JobKind;

JobQueue *job_queue_new(gpointer user_data);
void job_queue_free(JobQueue *queue); /* cancels its job and ends its worker, without waiting */

void job_queue_submit(JobQueue *queue, const JobKind *kind, gpointer job); /* takes `job` */
Progress
job_queue_progress(JobQueue *queue); /* of the running job; all zero until it tells of any */
