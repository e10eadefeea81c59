/* Decides when a finding's header is shown in place of the source. */
#include "model/private.h"

/* A fault may go on after its first step. The mark of a wrong result stays on, but is made once. */
static bool is_in_step(Model *self, const Finding *finding)
{
  if (finding->step == self->step)
    return true;
  if (self->step == NONE || finding->step == NONE || finding->step > self->step ||
      finding->kind == FINDING_WRONG_RESULT)
    return false;
  g_autoptr(GArray) lines = story_lines(self->story, self->step);
  for (guint i = 0; i < lines->len; i++) {
    StepLine line = g_array_index(lines, StepLine, i);
    if (line.role == LINE_FAULT && finding_marks_line(finding, line.line))
      return true;
  }
  return false;
}

static const Finding *current_finding(Model *self)
{
  const Trace *trace = model_trace(self);
  if (self->source.finding != NONE)
    return trace_finding(trace, self->source.finding);
  if (self->call != NONE || self->source.visit != NONE || !model_may_reveal(self, self->step))
    return NULL;
  for (unsigned i = 0; i < trace->findings->len; i++)
    if (is_in_step(self, trace_finding(trace, i)))
      return trace_finding(trace, i);
  return NULL;
}

const Finding *model_header_finding(Model *self)
{
  if (!self->story || self->error || self->source.header_is_closed)
    return NULL;
  const Finding *finding = current_finding(self);
  return finding && finding->header.file ? finding : NULL;
}

bool model_has_chosen_finding(Model *self)
{
  return self->source.finding != NONE;
}

void model_choose_finding(Model *self, unsigned index)
{
  model_forget_source_choice(self);
  self->source.finding = (int)index;
  model_emit_view_changed(self);
}

void model_close_header(Model *self)
{
  if (!model_header_finding(self))
    return;
  self->source.header_is_closed = true;
  model_emit_view_changed(self);
}
