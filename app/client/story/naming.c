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

static void set_name(Story *story, Chapter *chapter, Phase phase, const char *title,
                     Phrase subtitle)
{
  chapter->name.phase = phase;
  chapter->name.title = title;
  chapter->name.subtitle = story_printf(story, "%s", subtitle.text);
  const char *joint = g_str_has_prefix(subtitle.text, "stride") ? ", " : " ";
  chapter->name.heading =
      story_printf(story, "%s%s%s", title, subtitle.text[0] ? joint : "", subtitle.text);
}

static Phrase strides(const Tally *tally)
{
  return phrase_printf("stride = %s", phrase_range(tally->least, tally->most).text);
}

static Phrase mention(const Story *story, const char *preposition, int32_t array)
{
  if (array == NONE)
    return phrase_printf("%s registers", preposition);
  return phrase_printf("%s %s[]", preposition, trace_array(story->trace, array)->name);
}

static void name_fan(Story *story, Chapter *chapter, int64_t cells)
{
  set_name(story, chapter, PHASE_SCAN, "Fan out",
           phrase_printf("to %s", phrase_count(cells, "cell").text));
}

static bool fans_out(const Shape *shape, Trend trend)
{
  return shape->widest_fan > 1 || (trend.fans_out && shape->joins.count == 1);
}

static void name_joins(Story *story, Chapter *chapter, const Shape *shape, Trend trend)
{
  int64_t stride = shape->joins.most;
  bool is_dense = shape->spacing ? shape->spacing <= stride
                                 : trend.phase == PHASE_SCAN && stride > trend.stride;
  bool descends = (trend.phase == PHASE_UP_SWEEP && stride <= trend.stride) ||
                  (trend.phase == PHASE_DOWN_SWEEP && stride < trend.stride);
  if (fans_out(shape, trend) && !shape->repeats)
    name_fan(story, chapter, shape->widest_fan);
  else if (shape->looks_right)
    set_name(story, chapter, PHASE_UP_SWEEP, "Reduce", strides(&shape->joins));
  else if (is_dense || shape->changes_lane)
    set_name(story, chapter, PHASE_SCAN, shape->loads ? "Load and scan" : "Scan",
             strides(&shape->joins));
  else if (descends)
    set_name(story, chapter, PHASE_DOWN_SWEEP, "Down-sweep", strides(&shape->joins));
  else
    set_name(story, chapter, PHASE_UP_SWEEP, shape->loads ? "Load and sweep" : "Up-sweep",
             strides(&shape->joins));
}

static void name_copies(Story *story, Chapter *chapter, const Write *write)
{
  int32_t to = write->place.array;
  int32_t from = write->sources.count ? write_source(story, write, 0)->array : NONE;
  int64_t shift = 0;
  bool is_even = shape_find_shift(story, chapter->writes, to, &shift);
  if (array_is_global(story, from) && !array_is_global(story, to))
    set_name(story, chapter, PHASE_LOAD, "Load", mention(story, "from", from));
  else if (array_is_global(story, to) && !array_is_global(story, from))
    set_name(story, chapter, PHASE_STORE, "Store", mention(story, "to", to));
  else if (to == NONE && from == NONE)
    set_name(story, chapter, PHASE_OTHER, "Shuffle", (Phrase){""});
  else if (array_is_global(story, to) && from != to && !is_even)
    set_name(story, chapter, PHASE_STORE, "Scatter", mention(story, "to", to));
  else if (is_even && ABS(shift) == 1)
    set_name(story, chapter, array_is_global(story, to) ? PHASE_STORE : PHASE_OTHER,
             shift > 0 ? "Shift right" : "Shift left", mention(story, "into", to));
  else
    set_name(story, chapter, PHASE_OTHER, "Copy",
             phrase_printf("to %s", lane_name(story, place_lane(story, &write->place))));
}

static void name_computed(Story *story, Chapter *chapter, const Write *write)
{
  int32_t to = write->place.array;
  set_name(story, chapter, array_is_global(story, to) ? PHASE_STORE : PHASE_OTHER,
           write->operation == OP_SUM ? "Add" : "Compute", mention(story, "into", to));
}

static bool stores_zero(const Story *story, const Write *write)
{
  return trace_event(story->trace, write->place.event)->value == 0;
}

static void name_constants(Story *story, Chapter *chapter, const Tally *constants)
{
  const Place *place = &constants->first->place;
  if (stores_zero(story, constants->first))
    set_name(story, chapter, PHASE_CLEAR, "Clear", (Phrase){""});
  else
    set_name(story, chapter, PHASE_OTHER, "Set", mention(story, "in", place->array));
}

/* A step that leaves nothing behind shows what it read, or else what the step before showed. */
static void name_without_writes(Story *story, int step)
{
  Chapter *chapter = story_chapter(story, step);
  Slice events = story_events(story, step);
  bool shuffles = false;
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(story->trace, i);
    shuffles |= event->kind == EVENT_SHUFFLE;
    if (event_is_memory(story->trace, event)) {
      chapter->main_lane = lane_of(story, event->array, event->index);
      bool loads = array_is_global(story, event->array) &&
                   (step == 0 || story_chapter(story, step - 1)->main_lane != chapter->main_lane);
      set_name(story, chapter, loads ? PHASE_LOAD : PHASE_OTHER, loads ? "Load" : "Read",
               mention(story, "from", event->array));
      return;
    }
  }
  chapter->main_lane =
      step && !shuffles ? story_chapter(story, step - 1)->main_lane : LANE_REGISTERS;
  const char *title = events.count ? "Compute" : "Wait";
  set_name(story, chapter, PHASE_OTHER, shuffles ? "Shuffle" : title, (Phrase){""});
}

/* Returns the write that the name tells of, or NULL. */
static const Write *name_writes(Story *story, Chapter *chapter, const Shape *shape, Trend trend)
{
  const Tally *constants = &shape->constants;
  if (shape->swaps.count) {
    set_name(story, chapter, PHASE_DOWN_SWEEP, "Down-sweep", strides(&shape->swaps));
    return shape->swaps.first;
  }
  if (shape->is_serial) {
    const Write *write = shape->joins.count ? shape->joins.first : shape->computed.first;
    set_name(story, chapter, PHASE_SCAN, "Serial scan", mention(story, "into", write->place.array));
    return write;
  }
  if (shape->joins.count && shape->joins.count >= shape->computed.count) {
    name_joins(story, chapter, shape, trend);
    return shape->joins.first;
  }
  if (shape->computed.count) {
    name_computed(story, chapter, shape->computed.first);
    return shape->computed.first;
  }
  /* Zeros among a load's copies are padding; a zero beside a saved total is a clear. */
  if (shape->copies.count &&
      (shape->copies.count > constants->count || !stores_zero(story, constants->first) ||
       shape->copies.first->place.array == constants->first->place.array)) {
    name_copies(story, chapter, shape->copies.first);
    return shape->copies.first;
  }
  if (constants->count)
    name_constants(story, chapter, constants);
  return constants->first;
}

/* Whether it takes in what another block of the launch has published. */
static bool looks_back(const Story *story, int step)
{
  Slice events = story_events(story, step);
  for (uint32_t i = events.first; i < slice_end(events); i++) {
    const Event *event = trace_event(story->trace, i);
    if ((event->flags & EVENT_VOLATILE) && cells_is_sighting(story, event))
      return true;
  }
  return false;
}

/* What the writes alone can't tell. */
static void amend_name(Story *story, int step, const Shape *shape, Trend trend)
{
  Chapter *chapter = story_chapter(story, step);
  if (story_step_is_hosts(story, step))
    set_name(story, chapter, chapter->name.phase, chapter->name.title, (Phrase){"by the host"});
  else if (story->is_astray)
    set_name(story, chapter, PHASE_OTHER, "Bad pointer", (Phrase){""});
  else if (looks_back(story, step))
    set_name(story, chapter, PHASE_DOWN_SWEEP, "Look back", (Phrase){"at other blocks"});
  /* Fans of one cell look like an up-sweep, until the next step doubles them. */
  else if (shape->widest_fan == 2 && trend.stride == 1 && chapter[-1].name.phase == PHASE_UP_SWEEP)
    name_fan(story, chapter - 1, 1);
}

void naming_build(Story *story)
{
  Trend trend = {.phase = PHASE_OTHER};
  for (int step = 0; step < story_step_count(story); step++) {
    Chapter *chapter = story_chapter(story, step);
    Shape shape = shape_measure(story, chapter->writes);
    const Write *main_write = name_writes(story, chapter, &shape, trend);
    if (main_write)
      chapter->main_lane = place_lane(story, &main_write->place);
    else
      name_without_writes(story, step);
    amend_name(story, step, &shape, trend);
    if (shape.swaps.count || shape.joins.count)
      trend = (Trend){chapter->name.phase, MAX(shape.swaps.most, shape.joins.most),
                      fans_out(&shape, trend)};
    else if (chapter->name.phase == PHASE_LOAD || chapter->name.phase == PHASE_STORE)
      trend = (Trend){.phase = PHASE_OTHER};
  }
}
