/* Runs the newest job on a worker. Cancelling ends the worker and loses what it has compiled, so
 * a job that has been replaced is left to finish unless it takes long. */
#include "runs/job-queue.h"

#include "runs/background.h"

enum { PATIENCE_MS = 600 };

typedef struct {
  const JobKind *kind;
  gpointer data;
} Job;

struct Lane {
  Worker *worker;
  gpointer user_data;
  Job running, waiting;
  GCancellable *cancellable; /* of the running job */
  guint patience_timer;      /* 0 once the running job has taken long */
  GMutex progress_lock;
  Progress progress;
  bool closed; /* freed by its owner while a job was running */
};

static void job_clear(Job *job)
{
  if (job->kind)
    job->kind->free(job->data);
  *job = (Job){0};
}

static void note_progress(Progress progress, void *data)
{
  Lane *lane = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lane->progress_lock);
  lane->progress = progress;
}

Progress lane_progress(Lane *lane)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lane->progress_lock);
  return lane->progress;
}

Lane *lane_new(gpointer user_data)
{
  Lane *lane = g_new0(Lane, 1);
  lane->worker = worker_new();
  lane->user_data = user_data;
  g_mutex_init(&lane->progress_lock);
  worker_listen(lane->worker, note_progress, lane);
  return lane;
}

static void end_worker(GTask *task, G_GNUC_UNUSED gpointer source, gpointer worker,
                       G_GNUC_UNUSED GCancellable *cancellable)
{
  worker_free(worker);
  g_task_return_boolean(task, TRUE);
}

void lane_free(Lane *lane)
{
  job_clear(&lane->waiting);
  g_clear_handle_id(&lane->patience_timer, g_source_remove);
  if (lane->running.kind) {
    lane->closed = true;
    g_cancellable_cancel(lane->cancellable);
    return;
  }
  g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
  g_task_set_task_data(task, lane->worker, NULL);
  background_run(task, end_worker);
  g_mutex_clear(&lane->progress_lock);
  g_free(lane);
}

static void work_in_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                           GCancellable *cancellable)
{
  const Lane *lane = data;
  GError *error = NULL;
  if (lane->running.kind->work(lane->running.data, lane->worker, cancellable, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void lose_patience(gpointer data)
{
  Lane *lane = data;
  lane->patience_timer = 0;
  if (lane->waiting.kind)
    g_cancellable_cancel(lane->cancellable);
}

static void start_waiting_job(Lane *lane);

static void on_finished(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  Lane *lane = data;
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);

  Job finished = lane->running;
  lane->running = (Job){0};
  g_clear_object(&lane->cancellable);
  g_clear_handle_id(&lane->patience_timer, g_source_remove);

  if (lane->closed)
    lane_free(lane);
  else if (lane->waiting.kind)
    start_waiting_job(lane);
  else
    finished.kind->done(finished.data, error, lane->user_data);
  job_clear(&finished);
}

static void start_waiting_job(Lane *lane)
{
  note_progress((Progress){0}, lane);
  lane->running = lane->waiting;
  lane->waiting = (Job){0};
  lane->cancellable = g_cancellable_new();
  lane->patience_timer = g_timeout_add_once(PATIENCE_MS, lose_patience, lane);

  g_autoptr(GTask) task = g_task_new(NULL, lane->cancellable, on_finished, lane);
  g_task_set_task_data(task, lane, NULL);
  background_run(task, work_in_thread);
}

void lane_submit(Lane *lane, const JobKind *kind, gpointer job)
{
  job_clear(&lane->waiting);
  lane->waiting = (Job){kind, job};
  if (!lane->running.kind)
    start_waiting_job(lane);
  else if (lane->patience_timer == 0)
    g_cancellable_cancel(lane->cancellable);
}
