/* A task counts until it is freed, which is after its callback and may be on either thread. */
#include "runs/background.h"

enum { PATIENCE_MS = 3000 };

static int task_count;

static void on_task_freed(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED GObject *task)
{
  if (g_atomic_int_dec_and_test(&task_count))
    g_main_context_wakeup(NULL);
}

void background_run(GTask *task, GTaskThreadFunc work)
{
  g_atomic_int_inc(&task_count);
  g_object_weak_ref(G_OBJECT(task), on_task_freed, NULL);
  g_task_run_in_thread(task, work);
}

static void give_up(gpointer timer)
{
  *(guint *)timer = 0;
}

void background_wait(void)
{
  guint timer = g_timeout_add_once(PATIENCE_MS, give_up, &timer);
  while (timer && g_atomic_int_get(&task_count) > 0)
    g_main_context_iteration(NULL, TRUE);
  g_clear_handle_id(&timer, g_source_remove);
}
