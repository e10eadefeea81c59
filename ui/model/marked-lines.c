/* The lines that are marked for a reason other than the step: a fix, or a lesson's page. */
#include "model/private.h"

#include "document/line-diff.h"

void model_note_changed_lines(Model *self, const Setup *before, bool is_fix)
{
  self->pointed_line = 0;
  if (before && g_strcmp0(before->source.text, self->setup->source.text) == 0)
    return;
  g_clear_pointer(&self->changed_lines, g_array_unref);
  if (!before || !is_fix)
    return;
  self->changed_lines = line_diff(before->source.text, self->setup->source.text);
  self->pointed_step = NONE;
  if (self->changed_lines->len > 0)
    self->pointed_line = g_array_index(self->changed_lines, uint32_t, 0);
}

void model_settle_pointed_line(Model *self)
{
  const Trace *trace = model_trace(self);
  if (self->pointed_step != NONE)
    return;
  self->pointed_step = self->step;
  if (!trace || trace_count_findings(trace, SEVERITY_ERROR) > 0) /* a fault matters more */
    self->pointed_line = 0;
}

const GArray *model_changed_lines(Model *self)
{
  return self->changed_lines;
}

void model_point_at_line(Model *self, uint32_t line)
{
  self->pointed_line = line;
  self->pointed_step = self->step;
  model_emit_view_changed(self);
}

uint32_t model_pointed_line(Model *self)
{
  return self->step == self->pointed_step && self->call == NONE ? self->pointed_line : 0;
}
