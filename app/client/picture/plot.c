/* Plots thread against index for the first local array that has a bad index. */
#include "picture/diagram.h"

static const Event *find_bad_local(const Trace *trace)
{
  for (guint i = 0; i < trace->events->len; i++)
    if (event_is_bad(trace_event(trace, i)) && !event_is_memory(trace, trace_event(trace, i)))
      return trace_event(trace, i);
  return NULL;
}

void plot_build(Diagram *diagram)
{
  const Trace *trace = diagram->story->trace;
  const Event *first = find_bad_local(trace);
  if (!first)
    return;
  const Zone *zones = story_view(diagram->story, first->array)->zones;
  IndexPlot *plot = diagram->plot = g_new0(IndexPlot, 1);
  plot->array = first->array;
  plot->step = first->step;
  plot->low = zones[SIDE_LEFT].exists ? zones[SIDE_LEFT].low : 0;
  plot->high = zones[SIDE_RIGHT].exists ? zones[SIDE_RIGHT].high
                                        : trace_array(trace, first->array)->length - 1;
  int64_t span = plot->high - plot->low + 1;
  plot->columns = MIN(diagram->story->thread_count, PLOT_COLUMNS);
  plot->lines = (int)MIN(span, PLOT_LINES);
  g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(int));
  for (guint i = 0; i < trace->events->len; i++) {
    const Event *event = trace_event(trace, i);
    if (!event_is_bad(event) || event->array != plot->array)
      continue;
    int64_t line = (event->index - plot->low) * plot->lines / span;
    plot->points[event->thread * plot->columns / diagram->story->thread_count][line] = true;
    g_array_append_vals(threads, &(int){event->thread}, 1);
  }
  plot->bad_threads = diagram_keep(diagram, phrase_threads(threads, NULL).text);
}
