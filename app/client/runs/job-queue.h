/* A lane runs jobs on one worker, off the main thread and one at a time. Only the newest job
 * matters: it replaces any that is waiting, and the result of an older one is never delivered. */
#pragma once

#include "runs/worker.h"

typedef struct Lane Lane;

typedef struct {
  /* On another thread. Keeps its result in `job`. */
  bool (*work)(gpointer job, Worker *worker, GCancellable *cancellable, GError **error);
  /* On the main thread; `error` is NULL if the work succeeded. It may free the lane. */
  void (*done)(gpointer job, const GError *error, gpointer user_data);
  GDestroyNotify free;
} JobKind;

Lane *lane_new(gpointer user_data);
void lane_free(Lane *lane); /* cancels its job and ends its worker, without waiting */

void lane_submit(Lane *lane, const JobKind *kind, gpointer job); /* takes `job` */
Progress lane_progress(Lane *lane); /* of the running job; all zero until it tells of any */
