/* Keeps count of the threads that have workers, so that the program can wait for them to tidy up
 * before it exits. */
#pragma once

#include <gio/gio.h>

void background_run(GTask *task, GTaskThreadFunc work); /* as g_task_run_in_thread() */

/* Runs the main loop until every such task is over, or for a few seconds. Cancel them first. */
void background_wait(void);
