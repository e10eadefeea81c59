/* Names each step from the shape of its writes, the sums before it, and the kinds of memory that
 * its copies go between. */
#include "story/phrase.h"
#include "story/write-pattern.h"

/* The last step of sums, since the last load. */
typedef struct {
  Phase phase;
  int64_t stride;
  bool fans_out;
} Trend;

/* "stride = 2", or a preposition and a place: "from in[]". */
typedef struct {
  const char *preposition; /* NULL for strides */
  Phrase subject;
} Subtitle;

#define NO_SUBTITLE ((Subtitle){"", {""}})

static void set_name(Story *story, StepFacts *facts, Phase phase, const char *title,
                     Subtitle subtitle)
{
  StepName *name = &facts->name;
  const char *subject = subtitle.subject.text;
  name->phase = phase;
  name->title = name->heading = title;
  name->subtitle = name->place = "";
  if (!subtitle.preposition) {
    name->subtitle = story_printf(story, "stride = %s", subject);
    name->heading = story_printf(story, "%s, %s", title, name->subtitle);
  } else if (*subject) {
    name->place = story_printf(story, "%s", subject);
    name->subtitle = story_printf(story, "%s %s", subtitle.preposition, subject);
    name->heading = story_printf(story, "%s %s", title, name->subtitle);
  }
}

static Subtitle strides(const Tally *tally)
{
  return (Subtitle){NULL, phrase_range(tally->least, tally->most)};
}

static Subtitle mention(const Story *story, const char *preposition, int32_t array)
{
  if (array == NONE)
    return (Subtitle){preposition, {"registers"}};
  return (Subtitle){preposition, phrase_printf("%s[]", trace_array(story->trace, array)->name)};
}

static void name_fan(Story *story, StepFacts *facts, int64_t cells)
{
  set_name(story, facts, PHASE_SCAN, "Fan out", (Subtitle){"to", phrase_count(cells, "cell")});
}

static bool fans_out(const WritePattern *pattern, Trend trend)
{
  return pattern->widest_fan > 1 || (trend.fans_out && pattern->joins.count == 1);
}

static void name_joins(Story *story, StepFacts *facts, const WritePattern *pattern, Trend trend)
{
  int64_t stride = pattern->joins.most;
  bool is_dense = pattern->spacing ? pattern->spacing <= stride
                                   : trend.phase == PHASE_SCAN && stride > trend.stride;
  bool descends = (trend.phase == PHASE_UP_SWEEP && stride <= trend.stride) ||
                  (trend.phase == PHASE_DOWN_SWEEP && stride < trend.stride);
  if (fans_out(pattern, trend) && !pattern->repeats)
    name_fan(story, facts, pattern->widest_fan);
  else if (pattern->looks_right)
    set_name(story, facts, PHASE_UP_SWEEP, "Reduce", strides(&pattern->joins));
  else if (is_dense || pattern->changes_track)
    set_name(story, facts, PHASE_SCAN, pattern->loads ? "Load and scan" : "Scan",
             strides(&pattern->joins));
  else if (descends)
    set_name(story, facts, PHASE_DOWN_SWEEP, "Down-sweep", strides(&pattern->joins));
  else
    set_name(story, facts, PHASE_UP_SWEEP, pattern->loads ? "Load and sweep" : "Up-sweep",
             strides(&pattern->joins));
}

static void name_copies(Story *story, StepFacts *facts, const Write *write)
{
  int32_t to = write->place.array;
  int32_t from = write->sources.count ? write_source(story, write, 0)->array : NONE;
  int64_t shift = 0;
  bool is_even = write_pattern_find_shift(story, facts->writes, to, &shift);
  if (array_is_global(story, from) && !array_is_global(story, to))
    set_name(story, facts, PHASE_LOAD, "Load", mention(story, "from", from));
  else if (array_is_global(story, to) && !array_is_global(story, from))
    set_name(story, facts, PHASE_STORE, "Store", mention(story, "to", to));
  else if (to == NONE && from == NONE)
    set_name(story, facts, PHASE_OTHER, "Shuffle", NO_SUBTITLE);
  else if (array_is_global(story, to) && from != to && !is_even)
    set_name(story, facts, PHASE_STORE, "Scatter", mention(story, "to", to));
  else if (is_even && ABS(shift) == 1)
    set_name(story, facts, array_is_global(story, to) ? PHASE_STORE : PHASE_OTHER,
             shift > 0 ? "Shift right" : "Shift left", mention(story, "into", to));
  else
    set_name(story, facts, PHASE_OTHER, "Copy",
             (Subtitle){"to", track_name(story, place_track(story, &write->place))});
}

static void name_computed(Story *story, StepFacts *facts, const Write *write)
{
  int32_t to = write->place.array;
  set_name(story, facts, array_is_global(story, to) ? PHASE_STORE : PHASE_OTHER,
           write->operation == OP_SUM ? "Add" : "Compute", mention(story, "into", to));
}

static bool stores_zero(const Story *story, const Write *write)
{
  return trace_event(story->trace, write->place.event)->value == 0;
}

static void name_constants(Story *story, StepFacts *facts, const Tally *constants)
{
  const Place *place = &constants->first->place;
  if (stores_zero(story, constants->first))
    set_name(story, facts, PHASE_CLEAR, "Clear", NO_SUBTITLE);
  else
    set_name(story, facts, PHASE_OTHER, "Set", mention(story, "in", place->array));
}

/* A step that leaves nothing behind shows what it read, or else what the step before showed. */
static void name_without_writes(Story *story, int step)
{
  StepFacts *facts = story_step_facts(story, step);
  Slice events = story_events(story, step);
  bool shuffles = false;
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(story->trace, i);
    shuffles |= event->kind == EVENT_SHUFFLE;
    if (event_is_memory(story->trace, event)) {
      facts->main_track = track_of(story, event->array, event->index);
      bool loads =
          array_is_global(story, event->array) &&
          (step == 0 || story_step_facts(story, step - 1)->main_track != facts->main_track);
      set_name(story, facts, loads ? PHASE_LOAD : PHASE_OTHER, loads ? "Load" : "Read",
               mention(story, "from", event->array));
      return;
    }
  }
  facts->main_track =
      step && !shuffles ? story_step_facts(story, step - 1)->main_track : TRACK_REGISTERS;
  const char *title = events.count ? "Compute" : "Wait";
  set_name(story, facts, PHASE_OTHER, shuffles ? "Shuffle" : title, NO_SUBTITLE);
}

/* Returns the write that the name describes, or NULL. */
static const Write *name_writes(Story *story, StepFacts *facts, const WritePattern *pattern,
                                Trend trend)
{
  const Tally *constants = &pattern->constants;
  if (pattern->swaps.count) {
    set_name(story, facts, PHASE_DOWN_SWEEP, "Down-sweep", strides(&pattern->swaps));
    return pattern->swaps.first;
  }
  if (pattern->is_serial) {
    const Write *write = pattern->joins.count ? pattern->joins.first : pattern->computed.first;
    set_name(story, facts, PHASE_SCAN, "Serial scan", mention(story, "into", write->place.array));
    return write;
  }
  if (pattern->joins.count && pattern->joins.count >= pattern->computed.count) {
    name_joins(story, facts, pattern, trend);
    return pattern->joins.first;
  }
  if (pattern->computed.count) {
    name_computed(story, facts, pattern->computed.first);
    return pattern->computed.first;
  }
  /* Zeros among a load's copies are padding; a zero beside a saved total is a clear. */
  if (pattern->copies.count &&
      (pattern->copies.count > constants->count || !stores_zero(story, constants->first) ||
       pattern->copies.first->place.array == constants->first->place.array)) {
    name_copies(story, facts, pattern->copies.first);
    return pattern->copies.first;
  }
  if (constants->count)
    name_constants(story, facts, constants);
  return constants->first;
}

/* Whether it takes in what another block of the launch has published. */
static bool looks_back(const Story *story, int step)
{
  Slice events = story_events(story, step);
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(story->trace, i);
    if ((event->flags & EVENT_VOLATILE) && cells_is_foreign_load(story, event))
      return true;
  }
  return false;
}

/* What the writes alone can't tell. */
static void amend_name(Story *story, int step, const WritePattern *pattern, Trend trend)
{
  StepFacts *facts = story_step_facts(story, step);
  if (story_step_is_hosts(story, step))
    set_name(story, facts, facts->name.phase, facts->name.title, (Subtitle){"by", {"the host"}});
  else if (story->followed_bad_pointer)
    set_name(story, facts, PHASE_OTHER, "Bad pointer", NO_SUBTITLE);
  else if (looks_back(story, step))
    set_name(story, facts, PHASE_DOWN_SWEEP, "Look back", (Subtitle){"at", {"other blocks"}});
  /* Sklansky's first step looks like an up-sweep, so it is renamed once the second fans out to two
   * cells. */
  else if (pattern->widest_fan == 2 && trend.stride == 1 && facts[-1].name.phase == PHASE_UP_SWEEP)
    name_fan(story, facts - 1, 1);
}

void naming_build(Story *story)
{
  Trend trend = {.phase = PHASE_OTHER};
  for (int step = 0; step < story_step_count(story); step++) {
    StepFacts *facts = story_step_facts(story, step);
    WritePattern pattern = write_pattern_measure(story, facts->writes);
    const Write *main_write = name_writes(story, facts, &pattern, trend);
    if (main_write)
      facts->main_track = place_track(story, &main_write->place);
    else
      name_without_writes(story, step);
    amend_name(story, step, &pattern, trend);
    if (pattern.swaps.count || pattern.joins.count)
      trend = (Trend){facts->name.phase, MAX(pattern.swaps.most, pattern.joins.most),
                      fans_out(&pattern, trend)};
    else if (facts->name.phase == PHASE_LOAD || facts->name.phase == PHASE_STORE)
      trend = (Trend){.phase = PHASE_OTHER};
  }
}
