/* Finds where a run first goes wrong, and tells a guess how near it came. */
#include "teach/question.h"

static bool goes_wrong(const Story *story, int step)
{
  const Trace *trace = story_trace(story);
  for (unsigned i = 0; i < trace->findings->len; i++)
    if (trace_finding(trace, i)->severity == SEVERITY_ERROR &&
        trace_finding(trace, i)->step == step)
      return true;
  return story_step_name(story, step)->faulty || story_step_name(story, step)->sums_break;
}

int fault_first_step(const Story *story)
{
  for (int step = 0; step < story_step_count(story); step++)
    if (goes_wrong(story, step))
      return step;
  return story_trace(story)->verdict.result == RESULT_WRONG ? story_step_count(story) - 1 : NONE;
}

/* The words that the picture has for the step's fault, or else its finding's. */
static const char *what_happens(const Trace *trace, int step)
{
  for (unsigned i = 0; i < trace->marks->len; i++)
    if (trace_mark(trace, i)->step == step && trace_mark(trace, i)->label)
      return trace_mark(trace, i)->label;
  for (unsigned i = 0; i < trace->findings->len; i++)
    if (trace_finding(trace, i)->step == step)
      return trace_finding(trace, i)->title;
  return trace->findings->len > 0 ? trace_finding(trace, 0)->title : "The result is wrong";
}

char *fault_explain(const Story *story, int guess)
{
  const Trace *trace = story_trace(story);
  int first = fault_first_step(story);
  if (first == NONE && trace_count_findings(trace, SEVERITY_ERROR) > 0)
    return g_strdup_printf("No step drawn here goes wrong, but the run does: %s.",
                           trace_finding(trace, 0)->title);
  if (first == NONE)
    return g_strdup_printf("Nothing goes wrong. %s",
                           trace->verdict.sentence ? trace->verdict.sentence : "");
  if (guess > first && goes_wrong(story, guess))
    return g_strdup_printf("Step %d does go wrong, but step %d comes first. %s.", guess + 1,
                           first + 1, what_happens(trace, first));
  return g_strdup_printf("It first goes wrong in step %d. %s.", first + 1,
                         what_happens(trace, first));
}
