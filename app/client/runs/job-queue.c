/* Runs the newest job on a worker. Cancelling ends the worker and loses what it has compiled, so
 * a job that has been replaced is left to finish unless it takes long. */
#include "runs/job-queue.h"

#include "runs/background.h"

enum { PATIENCE_MS = 600 };

typedef struct {
  const JobKind *kind;
  gpointer data;
} QueuedJob;

struct JobQueue {
  Worker *worker;
  gpointer user_data;
  QueuedJob running, waiting;
  GCancellable *cancellable; /* of the running job */
  guint patience_timer;      /* 0 once the running job has taken long */
  GMutex progress_lock;
  Progress progress;
  bool closed; /* freed by its owner while a job was running */
};

static void job_clear(QueuedJob *job)
{
  if (job->kind)
    job->kind->free(job->data);
  *job = (QueuedJob){0};
}

static void note_progress(Progress progress, void *data)
{
  JobQueue *queue = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->progress_lock);
  queue->progress = progress;
}

Progress job_queue_progress(JobQueue *queue)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->progress_lock);
  return queue->progress;
}

JobQueue *job_queue_new(gpointer user_data)
{
  JobQueue *queue = g_new0(JobQueue, 1);
  queue->worker = worker_new();
  queue->user_data = user_data;
  g_mutex_init(&queue->progress_lock);
  worker_listen(queue->worker, note_progress, queue);
  return queue;
}

static void end_worker(GTask *task, G_GNUC_UNUSED gpointer source, gpointer worker,
                       G_GNUC_UNUSED GCancellable *cancellable)
{
  worker_free(worker);
  g_task_return_boolean(task, TRUE);
}

void job_queue_free(JobQueue *queue)
{
  job_clear(&queue->waiting);
  g_clear_handle_id(&queue->patience_timer, g_source_remove);
  if (queue->running.kind) {
    queue->closed = true;
    g_cancellable_cancel(queue->cancellable);
    return;
  }
  g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
  g_task_set_task_data(task, queue->worker, NULL);
  background_run(task, end_worker);
  g_mutex_clear(&queue->progress_lock);
  g_free(queue);
}

static void work_in_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                           GCancellable *cancellable)
{
  const JobQueue *queue = data;
  GError *error = NULL;
  if (queue->running.kind->work(queue->running.data, queue->worker, cancellable, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void lose_patience(gpointer data)
{
  JobQueue *queue = data;
  queue->patience_timer = 0;
  if (queue->waiting.kind)
    g_cancellable_cancel(queue->cancellable);
}

static void start_waiting_job(JobQueue *queue);

static void on_finished(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  JobQueue *queue = data;
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);

  QueuedJob finished = queue->running;
  queue->running = (QueuedJob){0};
  g_clear_object(&queue->cancellable);
  g_clear_handle_id(&queue->patience_timer, g_source_remove);

  if (queue->closed)
    job_queue_free(queue);
  else if (queue->waiting.kind)
    start_waiting_job(queue);
  else
    finished.kind->done(finished.data, error, queue->user_data);
  job_clear(&finished);
}

static void start_waiting_job(JobQueue *queue)
{
  note_progress((Progress){0}, queue);
  queue->running = queue->waiting;
  queue->waiting = (QueuedJob){0};
  queue->cancellable = g_cancellable_new();
  queue->patience_timer = g_timeout_add_once(PATIENCE_MS, lose_patience, queue);

  g_autoptr(GTask) task = g_task_new(NULL, queue->cancellable, on_finished, queue);
  g_task_set_task_data(task, queue, NULL);
  background_run(task, work_in_thread);
}

void job_queue_submit(JobQueue *queue, const JobKind *kind, gpointer job)
{
  job_clear(&queue->waiting);
  queue->waiting = (QueuedJob){kind, job};
  if (!queue->running.kind)
    start_waiting_job(queue);
  else if (queue->patience_timer == 0)
    g_cancellable_cancel(queue->cancellable);
}
