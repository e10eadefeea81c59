/* The sweep's threads queue each size; a timer on the main thread empties the queue. */
#include "advice/sweeper.h"

#include "runs/background.h"

enum { BATCH_MS = 100 };

struct Sweeper {
  Setup *setup;
  SweeperListener listener;
  gpointer user_data;
  GAsyncQueue *queue; /* SweepSize */
  GCancellable *cancellable;
  guint batch_timer;
};

static void sweeper_clear(gpointer data)
{
  Sweeper *sweeper = data;
  setup_free(sweeper->setup);
  g_async_queue_unref(sweeper->queue);
  g_object_unref(sweeper->cancellable);
}

static void sweeper_release(gpointer sweeper)
{
  g_atomic_rc_box_release_full(sweeper, sweeper_clear);
}

static void queue_size(const SweepSize *size, void *queue)
{
  g_async_queue_push(queue, g_memdup2(size, sizeof *size));
}

static gboolean deliver_batch(gpointer data)
{
  Sweeper *sweeper = data;
  for (SweepSize *size; (size = g_async_queue_try_pop(sweeper->queue)); g_free(size))
    sweeper->listener.size_done(size, sweeper->user_data);
  return G_SOURCE_CONTINUE;
}

static void sweep_in_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                            GCancellable *cancellable)
{
  const Sweeper *sweeper = data;
  GError *error = NULL;
  GArray *sizes = sweep_run_map(sweeper->setup, queue_size, sweeper->queue, cancellable, &error);
  if (sizes)
    g_task_return_pointer(task, sizes, (GDestroyNotify)g_array_unref);
  else
    g_task_return_error(task, error);
}

static void on_finished(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  Sweeper *sweeper = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) sizes = g_task_propagate_pointer(G_TASK(result), &error);
  if (g_cancellable_is_cancelled(sweeper->cancellable))
    return;
  g_clear_handle_id(&sweeper->batch_timer, g_source_remove);
  deliver_batch(sweeper);
  sweeper->listener.finished(sizes, error, sweeper->user_data);
}

Sweeper *sweeper_new(const Setup *setup, SweeperListener listener, gpointer user_data)
{
  Sweeper *sweeper = g_atomic_rc_box_new0(Sweeper);
  sweeper->setup = setup_copy(setup);
  sweeper->listener = listener;
  sweeper->user_data = user_data;
  sweeper->queue = g_async_queue_new_full(g_free);
  sweeper->cancellable = g_cancellable_new();
  sweeper->batch_timer = g_timeout_add(BATCH_MS, deliver_batch, sweeper);

  g_autoptr(GTask) task = g_task_new(NULL, sweeper->cancellable, on_finished, sweeper);
  g_task_set_task_data(task, g_atomic_rc_box_acquire(sweeper), sweeper_release);
  background_run(task, sweep_in_thread);
  return sweeper;
}

void sweeper_free(Sweeper *sweeper)
{
  g_clear_handle_id(&sweeper->batch_timer, g_source_remove);
  g_cancellable_cancel(sweeper->cancellable);
  sweeper_release(sweeper);
}
