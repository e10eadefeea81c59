/* Follows a wrong output back through one view's events, and says where it first went wrong.
 *
 * A copy should hold the range that is needed. If one operand of a sum is right, the other should
 * hold the rest of the range. The search ends at a value that is a valid partial sum, but not the
 * one needed. */
#include "explain/blame.h"

#include "explain/formula.h"
#include "explain/words.h"
#include "judge/result.h"

#include <inttypes.h>

typedef struct {
  const Detail *detail;
  const Trace *trace;
  int64_t first, last;
  const Event *store; /* where the backtrack starts */
  const Event *load;  /* the latest on the backtrack that should have given first..last; nullable */
} Backtrack;

static const Event *operand_of(const Trace *trace, const Event *event, unsigned index)
{
  return event->operand[index] == NONE ? NULL : trace_event(trace, event->operand[index]);
}

/* Whether the value is a copy of something that this block found in global memory. */
static bool comes_from_elsewhere(const Trace *trace, const Event *event)
{
  while (event->kind != EVENT_ADD && event->kind != EVENT_COMBINE && operand_of(trace, event, 0))
    event = operand_of(trace, event, 0);
  return event->kind == EVENT_LOAD && trace_array(trace, event->array)->space == SPACE_GLOBAL;
}

/* Returns the operand that is at fault, and narrows the backtrack to what it should hold. */
static const Event *enter_sum(Backtrack *backtrack, const Event *sum)
{
  bool is_clean = summary_kind(sum->summary) == SUMMARY_RANGE;
  bool stops_short = is_clean && summary_last(sum->summary) == backtrack->last &&
                     summary_first(sum->summary) > backtrack->first;
  for (unsigned good = 0; good < 2; good++) {
    const Event *part = operand_of(backtrack->trace, sum, good);
    const Event *rest = operand_of(backtrack->trace, sum, !good);
    if (!part || !rest)
      continue;
    if (cell_holds(&(Cell){part->value, part->summary}, 0, -1) && !stops_short)
      return rest;
    /* A clean sum that merely stops short has no bad operand, unless one was handed to it. */
    if (summary_kind(part->summary) != SUMMARY_RANGE ||
        (stops_short &&
         (summary_terms(rest->summary) == 1 || !comes_from_elsewhere(backtrack->trace, rest))))
      continue;
    int64_t first = summary_first(part->summary);
    int64_t last = summary_last(part->summary);
    if (last == backtrack->last && first >= backtrack->first) {
      backtrack->last = first - 1;
      return rest;
    }
    if (first == backtrack->first && last <= backtrack->last && !is_clean) {
      backtrack->first = last + 1;
      return rest;
    }
  }
  return NULL;
}

static bool holds_wanted(const Backtrack *backtrack, const Event *event)
{
  return cell_holds(&(Cell){event->value, event->summary}, backtrack->first, backtrack->last);
}

static const Event *follow(Backtrack *backtrack)
{
  const Event *event = backtrack->store;
  for (;;) {
    const Event *next = operand_of(backtrack->trace, event, 0);
    if (event->kind == EVENT_LOAD)
      backtrack->load = event;
    Backtrack before = *backtrack;
    if (event->kind == EVENT_ADD && (next = enter_sum(backtrack, event)))
      backtrack->load = NULL;
    /* All that it was given is right, so a cast or the type of the operation lost it. */
    if (next && holds_wanted(backtrack, next)) {
      *backtrack = before;
      backtrack->load = NULL;
      return event;
    }
    /* A sum with gaps or repeats is blamed on the addition that made it, not on a later load. */
    if (!next && event->kind == EVENT_ADD && summary_kind(event->summary) != SUMMARY_RANGE)
      backtrack->load = NULL;
    if (event->kind == EVENT_COMBINE) {
      backtrack->load = NULL;
      return event;
    }
    if (!next)
      return event;
    event = next;
  }
}

/* The latest store before `before` that put the wanted sum into some other cell. Nullable. */
static const Event *find_misplaced(const Backtrack *backtrack, const Event *before)
{
  for (const Event *event = before; event > trace_event(backtrack->trace, 0);) {
    event--;
    if (event->kind == EVENT_STORE && event->array == before->array && event->step < before->step &&
        !(event->flags & EVENT_OUT_OF_BOUNDS) && holds_wanted(backtrack, event))
      return event->index == before->index ? NULL : event;
  }
  return NULL;
}

static char *name_cell(const Trace *trace, const Event *access)
{
  return g_strdup_printf("%s[%" PRId64 "]", trace_array(trace, access->array)->name, access->index);
}

/* In joined launches, a buffer may have come under another parameter than the picture names. */
static char *name_as_loaded(const Backtrack *backtrack, const Event *load)
{
  const Recording *recording = backtrack->detail->recording;
  Site site =
      g_array_index(backtrack->detail->event_sites, Site, load - trace_event(backtrack->trace, 0));
  const Slot *pointer = formula_pointer_of(recording->memory->program, site);
  bool is_shared_name = false;
  for (int32_t i = 0; i < (int32_t)backtrack->trace->arrays->len; i++)
    is_shared_name |=
        i != load->array && g_str_equal(trace_array(backtrack->trace, i)->name,
                                        trace_array(backtrack->trace, load->array)->name);
  if (!is_shared_name || !pointer || !pointer->is_parameter)
    return name_cell(backtrack->trace, load);
  return g_strdup_printf("%s[%" PRId64 "]", pointer->name, load->index);
}

static void blame_load(const Backtrack *backtrack, Trace *texts, Blame *blame)
{
  const Event *load = backtrack->load;
  const Event *writer = operand_of(backtrack->trace, load, 0);
  const Event *misplaced = find_misplaced(backtrack, load);
  g_autofree char *cell = name_cell(backtrack->trace, load);
  g_autofree char *as_loaded = name_as_loaded(backtrack, load);
  g_autofree char *held = words_contents(&(Cell){load->value, load->summary}, load->type);
  g_autofree char *needed = words_range(backtrack->first, backtrack->last);
  /* The cell is marked in the row that it is read from. */
  bool has_row = load->step > 0 && (!writer || writer->step < load->step);
  blame->mark = (Mark){
      .step = load->step - has_row, .array = load->array, .index = load->index, .thread = NONE};
  blame->lines[0] = load->line;
  blame->lines[1] = writer ? writer->line : 0;
  g_autofree char *start =
      g_strdup_printf("It goes astray at step %d: %s holds %s where line %u needs %s",
                      blame->mark.step + 1, as_loaded, held, load->line, needed);
  g_autofree char *other = misplaced ? name_cell(backtrack->trace, misplaced) : NULL;
  if (!misplaced) {
    blame->cause = trace_printf(texts, "%s.", start);
    blame->mark.label = trace_printf(texts, "The sums break here: %s should hold %s", cell, needed);
  } else if (backtrack->last < backtrack->first) {
    blame->lines[0] = misplaced->line;
    blame->lines[1] = 0;
    blame->cause =
        trace_printf(texts, "%s; line %u cleared %s instead.", start, misplaced->line, other);
    blame->mark.label =
        trace_printf(texts, "The sums break here: %s should be 0, but %s was cleared", cell, other);
  } else {
    blame->cause =
        trace_printf(texts, "%s, which line %u put in %s.", start, misplaced->line, other);
    blame->mark.label =
        trace_printf(texts, "The sums break here: %s is read in place of %s", cell, other);
  }
}

static void blame_operation(const Backtrack *backtrack, const Event *culprit, Trace *texts,
                            Blame *blame)
{
  const Trace *trace = backtrack->trace;
  g_autofree char *made = words_contents(&(Cell){culprit->value, culprit->summary}, culprit->type);
  g_autofree char *needed = words_range(backtrack->first, backtrack->last);
  blame->mark = (Mark){.step = culprit->step, .array = NONE, .thread = culprit->thread};
  const Step *step = trace_step(trace, culprit->step);
  for (uint32_t i = 0; i < step->event_count; i++) {
    const Event *store = trace_event(trace, step->first_event + i);
    if (store->kind == EVENT_STORE && (store == culprit || operand_of(trace, store, 0) == culprit))
      blame->mark =
          (Mark){.step = store->step, .array = store->array, .index = store->index, .thread = NONE};
  }
  blame->lines[0] = culprit->line;
  blame->lines[1] = 0;
  if (holds_wanted(backtrack, culprit)) {
    blame->cause = trace_printf(texts,
                                "Line %u stores the right sum, but it was kept in a type that "
                                "can't hold it, or is read as another type.",
                                culprit->line);
    blame->mark.label = "The right sum, in the wrong type";
    return;
  }
  blame->cause = trace_printf(
      texts, "It goes astray at step %d: on line %u, thread %u makes %s in place of %s.",
      culprit->step + 1, culprit->line, culprit->thread, made, needed);
  blame->mark.label = trace_printf(texts, "The sums break here: this should be %s", needed);
}

/* In joined launches the mark may lie in the row of an earlier launch than the one at fault. */
static void place(const Backtrack *backtrack, const Event *blamed, Blame *blame)
{
  const Recording *recording = backtrack->detail->recording;
  blame->view = recording->view;
  blame->launch = blame->view.launch;
  blame->block = blame->view.block;
  blame->pass = trace_step(backtrack->trace, blame->mark.step)->pass;
  if (!blame->view.joined)
    return;
  const JoinedPass *pass = &g_array_index(recording->joined_passes, JoinedPass,
                                          trace_step(backtrack->trace, blamed->step)->pass - 1);
  blame->pass = 1;
  if (pass->launch != NONE) {
    blame->launch = pass->launch;
    blame->block = blamed->thread / pass->block_size;
  }
}

void blame_find(const Detail *detail, Wanted *wanted, Trace *texts, Blame *blame)
{
  const Trace *trace = detail->trace;
  Backtrack backtrack = {
      .detail = detail, .trace = trace, .first = wanted->first, .last = wanted->last};
  for (unsigned i = trace->events->len; !backtrack.store && i-- > 0;) {
    const Event *event = trace_event(trace, i);
    if (event->kind == EVENT_STORE && !(event->flags & EVENT_OUT_OF_BOUNDS) &&
        detail_address(detail, event) == wanted->address)
      backtrack.store = event;
  }
  wanted->address = 0;
  if (!backtrack.store || trace->view.is_truncated)
    return;

  const Event *culprit = follow(&backtrack);
  if (backtrack.load)
    blame_load(&backtrack, texts, blame);
  else
    blame_operation(&backtrack, culprit, texts, blame);
  blame->is_found = true;
  place(&backtrack, backtrack.load ? backtrack.load : culprit, blame);
  if (culprit->kind == EVENT_LOAD && trace_array(trace, culprit->array)->space == SPACE_GLOBAL &&
      blame->view.launch > 0)
    *wanted = (Wanted){detail_address(detail, culprit), backtrack.first, backtrack.last};
}
