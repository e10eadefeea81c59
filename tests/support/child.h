/* Finds the worker's process, whose number its client keeps to itself. */
#pragma once

#include <glib.h>
#include <stdlib.h>
#include <sys/wait.h>

/* 0 if this process has no child. */
static inline pid_t find_child(void)
{
  g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
  for (const char *name; (name = g_dir_read_name(processes));) {
    pid_t pid = atoi(name);
    if (pid > 0 && waitid(P_PID, pid, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
      return pid;
  }
  return 0;
}
