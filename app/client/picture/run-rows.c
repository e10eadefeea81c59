/* Keeps the picture of a whole run short: leaves out rows that only pass a value on, puts rows of
 * single cells on one line, and lists what can be folded. */
#include "picture/diagram.h"

/* A block's copy of a value, or a count, needs no row beside the step's real work. */
bool run_rows_omit(const Diagram *diagram, int step, int32_t track)
{
  const Story *story = diagram->story;
  const StepFacts *facts = story_step_facts(story, step);
  if (!story_track(story, track)->is_narrow || track == facts->main_track || facts->name.faulty ||
      facts->marks.count)
    return false;
  bool is_written = false;
  for (uint32_t i = facts->writes.first; i < slice_end(facts->writes); i++) {
    const Write *write = story_write(story, i);
    const Event *event = trace_event(story->trace, write->place.event);
    if (place_track(story, &write->place) != track)
      continue;
    bool counts = (event->flags & EVENT_ATOMIC) && !summary_depends_on_input(event->summary);
    if (!counts &&
        (operation_computes(write->operation) || (event->flags & (EVENT_VOLATILE | EVENT_ATOMIC))))
      return false;
    if (track_is_output(story, story_track(story, track)) || story_track(story, track)->is_flag)
      return false;
    is_written = true;
  }
  return is_written;
}

bool run_rows_has_lone_registers(const Diagram *diagram, int step)
{
  const Story *story = diagram->story;
  Slice writes = story_step_facts(story, step)->writes;
  uint32_t registers = 0;
  for (uint32_t i = writes.first; i < slice_end(writes); i++) {
    const Place *place = &story_write(story, i)->place;
    if (place->array != NONE && !story_track(story, place_track(story, place))->is_narrow)
      return false;
    registers += place->array == NONE;
  }
  return registers <= story_section(story, section_of_step(story, step))->parts.count;
}

static int32_t find_array_row(const Diagram *diagram, int step, const Event *event)
{
  Slice rows = diagram->step_rows[step];
  int32_t track = story_view(diagram->story, event->array)->track;
  int32_t row = (int32_t)slice_end(rows) - 1;
  while (row > (int32_t)rows.first &&
         diagram_track(diagram, diagram_row(diagram, row)->track)->array !=
             story_track(diagram->story, track)->array)
    row--;
  return row;
}

void run_rows_add_overruns(Diagram *diagram, int step)
{
  const Trace *trace = diagram->story->trace;
  Slice events = story_events(diagram->story, step);
  guint first = diagram->overruns->len;
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(trace, i);
    if (!event_is_bad(event))
      continue;
    Overrun added = {find_array_row(diagram, step, event),
                     trace_part_of_thread(trace, event->thread), event->array, event->index,
                     event->index};
    guint k = first;
    while (k < diagram->overruns->len &&
           (g_array_index(diagram->overruns, Overrun, k).row != added.row ||
            g_array_index(diagram->overruns, Overrun, k).part != added.part))
      k++;
    if (k == diagram->overruns->len)
      g_array_append_val(diagram->overruns, added);
    Overrun *overrun = &g_array_index(diagram->overruns, Overrun, k);
    if (overrun->array == event->array && (overrun->low < 0) == (event->index < 0)) {
      overrun->low = MIN(overrun->low, event->index);
      overrun->high = MAX(overrun->high, event->index);
    }
    diagram_row(diagram, added.row)->has_overruns = true;
  }
}

/* A flag fills its block's columns but the last. */
static bool collide(const Diagram *diagram, const Row *row, const Row *other)
{
  const Track *track = diagram_track(diagram, row->track);
  const Track *others = diagram_track(diagram, other->track);
  if (track->is_flag && others->is_flag)
    return true;
  const Row *plain = track->is_flag ? other : row;
  for (guint i = 0; i < plain->touches->len; i++) {
    int32_t column = g_array_index(plain->touches, Touch, i).column;
    if (track->is_flag || others->is_flag
            ? (column + 1) % story_section(diagram->story, track->section)->part_columns != 0
            : row_find_touch(other, column) != NULL)
      return true;
  }
  return false;
}

static bool can_share_line(const Diagram *diagram, int32_t index)
{
  const Row *row = diagram_row(diagram, index);
  for (int32_t i = row_line(diagram, index - 1); i < index; i++) {
    const Row *above = diagram_row(diagram, i);
    if (above->step != row->step || !above->is_written || !row_is_sparse(diagram, above) ||
        collide(diagram, row, above))
      return false;
  }
  return row->is_written && row_is_sparse(diagram, row) && !row->has_overruns;
}

static bool is_global_row(const Diagram *diagram, int32_t row, bool narrow_too)
{
  const Track *track = diagram_track(diagram, diagram_row(diagram, row)->track);
  return array_is_global(diagram->story, track->array) && diagram_row(diagram, row)->is_written &&
         (narrow_too || !track->is_narrow);
}

static void add_launch_folds(Diagram *diagram, int32_t section, Slice rows)
{
  Fold fold = {FOLD_LAUNCH, section, rows, NONE, NONE};
  int32_t last = (int32_t)slice_end(rows) - 1;
  for (int32_t row = last; row >= (int32_t)rows.first; row--)
    if (!row_is_sparse(diagram, diagram_row(diagram, row)) &&
        story_step_name(diagram->story, diagram_row(diagram, row)->step)->phase != PHASE_CLEAR)
      fold.before = row;
  for (int narrow_too = 0; narrow_too < 2; narrow_too++)
    for (int32_t row = last; fold.after == NONE && row >= (int32_t)rows.first; row--)
      fold.after = is_global_row(diagram, row, narrow_too) ? row : NONE;
  fold.after = fold.after == NONE ? last : fold.after;
  g_array_append_val(diagram->folds, fold);
  g_array_append_val(diagram->folds, ((Fold){FOLD_CLOSED, section, rows, NONE, NONE}));
}

/* The reads between the steps of a scan belong to it. */
static Phase fold_phase(const Story *story, int step)
{
  bool only_reads =
      story_step_facts(story, step)->writes.count == 0 && step + 1 < story_step_count(story);
  return story_step_name(story, step + only_reads)->phase;
}

static void add_step_folds(Diagram *diagram, int32_t section, Slice steps)
{
  const Story *story = diagram->story;
  for (int first = (int)steps.first, last = first; last < (int)slice_end(steps); first = ++last) {
    Phase phase = fold_phase(story, first);
    while (last + 1 < (int)slice_end(steps) && fold_phase(story, last + 1) == phase)
      last++;
    uint32_t start = diagram->step_rows[first].first;
    int32_t end = (int32_t)slice_end(diagram->step_rows[last]);
    if (last > first && phase != PHASE_LOAD && phase != PHASE_STORE && phase != PHASE_OTHER)
      g_array_append_val(diagram->folds,
                         ((Fold){FOLD_STEPS, section, {start, end - start}, NONE, end - 1}));
  }
}

static void add_store_fold(Diagram *diagram, int32_t section, int32_t index)
{
  const Row *row = diagram_row(diagram, index);
  if (story_step_name(diagram->story, row->step)->phase == PHASE_STORE && row->edges->len == 0 &&
      diagram->step_rows[row->step].count == 1)
    g_array_append_val(diagram->folds, ((Fold){FOLD_STORE, section, {index, 1}, NONE, NONE}));
}

void run_rows_build(Diagram *diagram)
{
  const Story *story = diagram->story;
  for (int32_t row = 1; row < (int32_t)diagram->rows->len; row++)
    diagram_row(diagram, row)->shares_line = can_share_line(diagram, row);
  for (int32_t section = 0; section < (int32_t)story->sections->len; section++) {
    Slice steps = story_section(story, section)->steps;
    if (steps.count == 0)
      continue;
    uint32_t first = diagram->step_rows[steps.first].first;
    uint32_t end = slice_end(diagram->step_rows[slice_end(steps) - 1]);
    end -= diagram_row(diagram, end - 1)->track == TRACK_RESULT;
    add_launch_folds(diagram, section, (Slice){first, end - first});
    add_step_folds(diagram, section, steps);
    add_store_fold(diagram, section, (int32_t)end - 1);
  }
}
