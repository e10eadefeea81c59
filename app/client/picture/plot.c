/* Plots thread against index for the first local array that has a bad index. */
#include "picture/diagram.h"

static const Event *find_bad_local(const Trace *trace)
{
  for (guint i = 0; i < trace->events->len; i++)
    if (event_is_bad(trace_event(trace, i)) && !event_is_memory(trace, trace_event(trace, i)))
      return trace_event(trace, i);
  return NULL;
}

static bool is_same_zone(Zone one, Zone other)
{
  return one.exists == other.exists && one.low == other.low && one.high == other.high;
}

static bool fails_alike(const Story *story, int32_t one, int32_t other)
{
  const Zone *zones = story_view(story, one)->zones;
  const Zone *other_zones = story_view(story, other)->zones;
  return trace_array(story->trace, other)->space == SPACE_LOCAL &&
         trace_array(story->trace, other)->length == trace_array(story->trace, one)->length &&
         is_same_zone(zones[SIDE_LEFT], other_zones[SIDE_LEFT]) &&
         is_same_zone(zones[SIDE_RIGHT], other_zones[SIDE_RIGHT]);
}

bool plot_shows(const Diagram *diagram, const Event *bad)
{
  return diagram->plot && (bad->flags & EVENT_OUT_OF_BOUNDS) &&
         fails_alike(diagram->story, diagram->plot->array, bad->array);
}

static const char *name_arrays(Diagram *diagram, const Event *first)
{
  const Trace *trace = diagram->story->trace;
  g_autoptr(GString) names = g_string_new(NULL);
  for (int32_t i = 0; i < (int32_t)trace->arrays->len; i++)
    if (i == first->array ||
        ((first->flags & EVENT_OUT_OF_BOUNDS) && fails_alike(diagram->story, first->array, i)))
      g_string_append_printf(names, "%s%s[]", names->len ? ", " : "", trace_array(trace, i)->name);
  return diagram_keep(diagram, names->str);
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
  plot->names = name_arrays(diagram, first);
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
