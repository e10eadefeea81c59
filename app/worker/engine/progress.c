/* Passes progress on, but not more often than anyone could read it. */
#include "engine/progress.h"

#include <glib.h>

enum { INTERVAL_US = 100000 };

static struct {
  ProgressListener *listener;
  void *data;
  int64_t due;
} audience;

void progress_listen(ProgressListener *listener, void *data)
{
  audience.listener = listener;
  audience.data = data;
  audience.due = g_get_monotonic_time() + INTERVAL_US;
}

void progress_report(Progress progress)
{
  if (!audience.listener || g_get_monotonic_time() < audience.due)
    return;
  audience.listener(progress, audience.data);
  audience.due = g_get_monotonic_time() + INTERVAL_US;
}
