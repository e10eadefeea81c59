/* Follows one thread through a step, a source line at a time, and finds the steps of a line. */
#include "story/story-tables.h"

enum { MAX_CLAUSES = 4 };

/* A kernel's parameters are set before its first line runs. */
static bool is_on_a_line(const Trace *trace, const Assignment *assignment)
{
  const Variable *variable = trace_variable(trace, assignment->variable);
  return !variable->is_parameter || assignment->line > variable->first_line;
}

/* The steps of a line. */

static bool step_has_line(const Trace *trace, const Step *step, uint32_t line)
{
  for (uint32_t i = 0; i < step->line_count; i++)
    if (g_array_index(trace->step_lines, uint32_t, step->first_line + i) == line)
      return true;
  return false;
}

static int thread_assigning_on(const Trace *trace, const Step *step, uint32_t line)
{
  for (uint32_t i = 0; i < step->assignment_count; i++) {
    const Assignment *assignment = trace_assignment(trace, step->first_assignment + i);
    if (assignment->line == line && is_on_a_line(trace, assignment))
      return assignment->thread;
  }
  return NONE;
}

int story_next_step_on_line(const Story *story, int step, uint32_t line, int *thread)
{
  int count = story_step_count(story);
  *thread = NONE;
  for (int i = 1; i <= count; i++)
    if (step_has_line(story->trace, trace_step(story->trace, (step + i) % count), line))
      return (step + i) % count;
  for (int i = 1; i <= count; i++) {
    *thread = thread_assigning_on(story->trace, trace_step(story->trace, (step + i) % count), line);
    if (*thread != NONE)
      return (step + i) % count;
  }
  return NONE;
}

/* The lines of a step. */

typedef struct {
  const Trace *trace;
  GArray *visits;
  int thread;
  uint32_t event, assignment; /* the next of each to look at */
  uint32_t events_made;       /* by the thread, so far */
} Walk;

/* Takes the event or the assignment that `position` is at, as work on the line. */
static void take(Walk *walk, uint32_t *position, uint32_t line)
{
  GArray *visits = walk->visits;
  if (visits->len == 0 || g_array_index(visits, LineVisit, visits->len - 1).line != line) {
    LineVisit visit = {walk->thread, line, .first_event = walk->event,
                       .first_assignment = walk->assignment};
    g_array_append_val(visits, visit);
  }
  (*position)++;
  g_array_index(visits, LineVisit, visits->len - 1).end_event = walk->event;
  g_array_index(visits, LineVisit, visits->len - 1).end_assignment = walk->assignment;
}

static void take_events(Walk *walk, uint32_t end, uint32_t until_made)
{
  while (walk->event < end && walk->events_made < until_made) {
    const Event *event = trace_event(walk->trace, walk->event);
    if (event->thread != walk->thread) {
      walk->event++;
      continue;
    }
    take(walk, &walk->event, event->line);
    walk->events_made++;
  }
}

GArray *story_line_visits(const Story *story, int step, int thread)
{
  const Step *recorded = trace_step(story->trace, step);
  Walk walk = {story->trace,
               g_array_new(FALSE, FALSE, sizeof(LineVisit)),
               thread,
               recorded->first_event,
               recorded->first_assignment,
               0};
  if (story_step_is_hosts(story, step))
    return walk.visits;
  uint32_t end_event = recorded->first_event + recorded->event_count;
  while (walk.assignment < recorded->first_assignment + recorded->assignment_count) {
    const Assignment *assignment = trace_assignment(walk.trace, walk.assignment);
    if (assignment->thread != thread || !is_on_a_line(walk.trace, assignment)) {
      walk.assignment++;
      continue;
    }
    take_events(&walk, end_event, assignment->events_before);
    take(&walk, &walk.assignment, assignment->line);
  }
  take_events(&walk, end_event, UINT32_MAX);
  return walk.visits;
}

/* The words for a line. */

/* NULL for arithmetic, whose result shows where it is stored. */
static char *describe_event(const Story *story, const Event *event)
{
  const Trace *trace = story->trace;
  Phrase value = phrase_value(event->type, event->value);
  if (event->kind == EVENT_SHUFFLE && event->index != event->thread)
    return g_strdup_printf(
        "receives %s from thread %d", value.text,
        (int)(event->index - story_part_of_thread(story, event->thread).first_thread));
  if (!event_is_access(event))
    return NULL;
  const char *verb = event->kind == EVENT_LOAD ? "reads" : "writes";
  Phrase cell = phrase_cell(trace_array(trace, event->array), event->index);
  if (event_is_bad(event))
    return g_strdup_printf("%s %s out of bounds", verb, cell.text);
  if (event->flags & EVENT_UNINITIALIZED)
    return g_strdup_printf("reads the unwritten %s", cell.text);
  return g_strdup_printf("%s %s = %s", verb, cell.text, value.text);
}

static char *describe_assignment(const Trace *trace, const Assignment *assignment)
{
  const Variable *variable = trace_variable(trace, assignment->variable);
  if (variable->type == TYPE_POINTER)
    return g_strdup_printf("sets the pointer %s", variable->name);
  return g_strdup_printf("sets %s = %s", variable->name,
                         phrase_value(variable->type, assignment->value).text);
}

static GPtrArray *list_clauses(const Story *story, const LineVisit *visit)
{
  const Trace *trace = story->trace;
  GPtrArray *clauses = g_ptr_array_new_with_free_func(g_free);
  for (uint32_t i = visit->first_event; i < visit->end_event; i++) {
    const Event *event = trace_event(trace, i);
    char *clause = event->thread == visit->thread ? describe_event(story, event) : NULL;
    if (clause)
      g_ptr_array_add(clauses, clause);
  }
  for (uint32_t i = visit->first_assignment; i < visit->end_assignment; i++) {
    const Assignment *assignment = trace_assignment(trace, i);
    if (assignment->thread == visit->thread && is_on_a_line(trace, assignment))
      g_ptr_array_add(clauses, describe_assignment(trace, assignment));
  }
  return clauses;
}

char *story_visit_sentence(const Story *story, const LineVisit *visit)
{
  g_autoptr(GPtrArray) clauses = list_clauses(story, visit);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "On line %u, %s ", visit->line,
                  story_thread_name(story, visit->thread).text);
  for (guint i = 0; i < MIN(clauses->len, MAX_CLAUSES); i++) {
    if (i > 0)
      g_string_append(text, i + 1 == clauses->len ? " and " : ", ");
    g_string_append(text, clauses->pdata[i]);
  }
  if (clauses->len == 0)
    g_string_append(text, "works in its registers");
  if (clauses->len > MAX_CLAUSES)
    g_string_append_printf(text, ", and does %s",
                           phrase_count(clauses->len - MAX_CLAUSES, "more operation").text);
  return g_string_free(g_string_append_c(text, '.'), FALSE);
}
