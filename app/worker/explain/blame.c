/* Follows a wrong output back through one view's events, and says where it went astray.
 *
 * A copy should carry what is wanted of it. A sum with one right operand passes the rest on to its
 * other operand. The trail ends at a value that is a fair partial sum, but not the one needed. */
#include "explain/blame.h"

#include "explain/formula.h"
#include "explain/words.h"
#include "judge/result.h"

#include <inttypes.h>

typedef struct {
  const Detail *detail;
  const Trace *trace;
  int64_t first, last;
  const Event *store; /* where the trail starts */
  const Event *load;  /* the latest on the trail that should have given first..last; nullable */
} Trail;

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

/* Returns the operand that is at fault, and narrows the trail to what it should hold. */
static const Event *enter_sum(Trail *trail, const Event *sum)
{
  bool is_clean = summary_kind(sum->summary) == SUMMARY_RANGE;
  bool stops_short = is_clean && summary_last(sum->summary) == trail->last &&
                     summary_first(sum->summary) > trail->first;
  for (unsigned good = 0; good < 2; good++) {
    const Event *part = operand_of(trail->trace, sum, good);
    const Event *rest = operand_of(trail->trace, sum, !good);
    if (!part || !rest)
      continue;
    if (cell_holds(&(Cell){part->value, part->summary}, 0, -1) && !stops_short)
      return rest;
    /* A clean sum that merely stops short has no bad operand, unless one was handed to it. */
    if (summary_kind(part->summary) != SUMMARY_RANGE ||
        (stops_short &&
         (summary_terms(rest->summary) == 1 || !comes_from_elsewhere(trail->trace, rest))))
      continue;
    int64_t first = summary_first(part->summary);
    int64_t last = summary_last(part->summary);
    if (last == trail->last && first >= trail->first) {
      trail->last = first - 1;
      return rest;
    }
    if (first == trail->first && last <= trail->last && !is_clean) {
      trail->first = last + 1;
      return rest;
    }
  }
  return NULL;
}

static const Event *follow(Trail *trail)
{
  const Event *event = trail->store;
  for (;;) {
    const Event *next = operand_of(trail->trace, event, 0);
    if (event->kind == EVENT_LOAD)
      trail->load = event;
    if (event->kind == EVENT_ADD && (next = enter_sum(trail, event)))
      trail->load = NULL;
    /* A muddle is the fault of whatever made it, and not of whoever read it. */
    if (!next && event->kind == EVENT_ADD && summary_kind(event->summary) != SUMMARY_RANGE)
      trail->load = NULL;
    if (event->kind == EVENT_COMBINE) {
      trail->load = NULL;
      return event;
    }
    if (!next)
      return event;
    event = next;
  }
}

/* The latest store before `before` that put the wanted sum into some other cell. Nullable. */
static const Event *find_misplaced(const Trail *trail, const Event *before)
{
  for (const Event *event = before; event > trace_event(trail->trace, 0);) {
    event--;
    Cell cell = {event->value, event->summary};
    if (event->kind == EVENT_STORE && event->array == before->array && event->step < before->step &&
        !(event->flags & EVENT_OUT_OF_BOUNDS) && cell_holds(&cell, trail->first, trail->last))
      return event->index == before->index ? NULL : event;
  }
  return NULL;
}

static char *name_cell(const Trace *trace, const Event *access)
{
  return g_strdup_printf("%s[%" PRId64 "]", trace_array(trace, access->array)->name, access->index);
}

/* In joined launches, a buffer may have come under another parameter than the picture names. */
static char *name_as_loaded(const Trail *trail, const Event *load)
{
  const Recording *recording = trail->detail->recording;
  Site site = g_array_index(trail->detail->event_sites, Site, load - trace_event(trail->trace, 0));
  const Slot *pointer = formula_pointer_of(recording->memory->program, site);
  bool is_shared_name = false;
  for (int32_t i = 0; i < (int32_t)trail->trace->arrays->len; i++)
    is_shared_name |= i != load->array && g_str_equal(trace_array(trail->trace, i)->name,
                                                      trace_array(trail->trace, load->array)->name);
  if (!is_shared_name || !pointer || !pointer->is_parameter)
    return name_cell(trail->trace, load);
  return g_strdup_printf("%s[%" PRId64 "]", pointer->name, load->index);
}

static void blame_load(const Trail *trail, Trace *texts, Astray *astray)
{
  const Event *load = trail->load;
  const Event *writer = operand_of(trail->trace, load, 0);
  const Event *misplaced = find_misplaced(trail, load);
  g_autofree char *cell = name_cell(trail->trace, load);
  g_autofree char *as_loaded = name_as_loaded(trail, load);
  g_autofree char *held = words_contents(&(Cell){load->value, load->summary}, load->type);
  g_autofree char *needed = words_range(trail->first, trail->last);
  /* The cell is marked in the row that it is read from. */
  bool has_row = load->step > 0 && (!writer || writer->step < load->step);
  astray->mark = (Mark){
      .step = load->step - has_row, .array = load->array, .index = load->index, .thread = NONE};
  astray->lines[0] = load->line;
  astray->lines[1] = writer ? writer->line : 0;
  g_autofree char *start =
      g_strdup_printf("It goes astray at step %d: %s holds %s where line %u needs %s",
                      astray->mark.step + 1, as_loaded, held, load->line, needed);
  g_autofree char *other = misplaced ? name_cell(trail->trace, misplaced) : NULL;
  if (!misplaced) {
    astray->cause = trace_printf(texts, "%s.", start);
    astray->mark.label =
        trace_printf(texts, "The sums break here: %s should hold %s", cell, needed);
  } else if (trail->last < trail->first) {
    astray->lines[0] = misplaced->line;
    astray->lines[1] = 0;
    astray->cause =
        trace_printf(texts, "%s; line %u cleared %s instead.", start, misplaced->line, other);
    astray->mark.label =
        trace_printf(texts, "The sums break here: %s should be 0, but %s was cleared", cell, other);
  } else {
    astray->cause =
        trace_printf(texts, "%s, which line %u put in %s.", start, misplaced->line, other);
    astray->mark.label =
        trace_printf(texts, "The sums break here: %s is read in place of %s", cell, other);
  }
}

static void blame_operation(const Trail *trail, const Event *culprit, Trace *texts, Astray *astray)
{
  const Trace *trace = trail->trace;
  g_autofree char *made = words_contents(&(Cell){culprit->value, culprit->summary}, culprit->type);
  g_autofree char *needed = words_range(trail->first, trail->last);
  astray->mark = (Mark){.step = culprit->step, .array = NONE, .thread = culprit->thread};
  const Step *step = trace_step(trace, culprit->step);
  for (uint32_t i = 0; i < step->event_count; i++) {
    const Event *store = trace_event(trace, step->first_event + i);
    if (store->kind == EVENT_STORE && (store == culprit || operand_of(trace, store, 0) == culprit))
      astray->mark =
          (Mark){.step = store->step, .array = store->array, .index = store->index, .thread = NONE};
  }
  astray->lines[0] = culprit->line;
  astray->lines[1] = 0;
  astray->cause = trace_printf(
      texts, "It goes astray at step %d: on line %u, thread %u makes %s in place of %s.",
      culprit->step + 1, culprit->line, culprit->thread, made, needed);
  astray->mark.label = trace_printf(texts, "The sums break here: this should be %s", needed);
}

/* In joined launches the mark may lie in the row of an earlier launch than the one at fault. */
static void place(const Trail *trail, const Event *blamed, Astray *astray)
{
  const Recording *recording = trail->detail->recording;
  astray->view = recording->view;
  astray->launch = astray->view.launch;
  astray->block = astray->view.block;
  astray->pass = trace_step(trail->trace, astray->mark.step)->pass;
  if (!astray->view.joined)
    return;
  const JoinedPass *pass = &g_array_index(recording->joined_passes, JoinedPass,
                                          trace_step(trail->trace, blamed->step)->pass - 1);
  astray->pass = 1;
  if (pass->launch != NONE) {
    astray->launch = pass->launch;
    astray->block = blamed->thread / pass->block_size;
  }
}

void astray_find(const Detail *detail, Wanted *wanted, Trace *texts, Astray *astray)
{
  const Trace *trace = detail->trace;
  Trail trail = {.detail = detail, .trace = trace, .first = wanted->first, .last = wanted->last};
  for (unsigned i = trace->events->len; !trail.store && i-- > 0;) {
    const Event *event = trace_event(trace, i);
    if (event->kind == EVENT_STORE && !(event->flags & EVENT_OUT_OF_BOUNDS) &&
        detail_address(detail, event) == wanted->address)
      trail.store = event;
  }
  wanted->address = 0;
  if (!trail.store || trace->view.is_truncated)
    return;

  const Event *culprit = follow(&trail);
  if (trail.load)
    blame_load(&trail, texts, astray);
  else
    blame_operation(&trail, culprit, texts, astray);
  astray->is_found = true;
  place(&trail, trail.load ? trail.load : culprit, astray);
  if (culprit->kind == EVENT_LOAD && trace_array(trace, culprit->array)->space == SPACE_GLOBAL &&
      astray->view.launch > 0)
    *wanted = (Wanted){detail_address(detail, culprit), trail.first, trail.last};
}
