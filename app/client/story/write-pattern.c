/* Measures a step's writes: how far apart the operands of its sums are, and how densely they lie.
 */
#include "story/write-pattern.h"

enum { OUTPUT_WEIGHT = 2 }; /* a write of the result says more about a step than another */

typedef struct {
  const Story *story;
  Slice writes;
  Shape shape;
  int64_t last_join, last_other, fan;
  int64_t rightward, serial; /* how many sums are so */
} Gauge;

static void tally(Tally *tally, const Write *write, int64_t stride)
{
  if (tally->count++ == 0)
    *tally = (Tally){1, write, stride, stride};
  tally->least = MIN(tally->least, stride);
  tally->most = MAX(tally->most, stride);
}

static bool are_alike(const Story *story, int32_t one, int32_t other)
{
  if (one == NONE || other == NONE)
    return false;
  const Array *a = trace_array(story->trace, one);
  const Array *b = trace_array(story->trace, other);
  return a->space == b->space && a->length == b->length;
}

/* Finds which operand is the cell that the write carries on, and which is joined to it. */
static bool find_join(const Story *story, const Write *write, const Place **self,
                      const Place **other)
{
  if (write->sources.count != 2)
    return false;
  const Place *first = write_source(story, write, 0);
  const Place *second = write_source(story, write, 1);
  int64_t column = lane_offset(story, &write->place);
  bool is_in_column = lane_offset(story, first) == column || lane_offset(story, second) == column;
  bool first_is_written = first->array == write->place.array && first->index == write->place.index;
  /* A register has no cell of its own yet, and a scan's sum goes to the later one. */
  if (!is_in_column && (write->place.array != NONE || first->array == NONE))
    return false;
  bool second_is_own = is_in_column ? lane_offset(story, second) == column && !first_is_written
                                    : second->index > first->index;
  *self = second_is_own ? second : first;
  *other = second_is_own ? first : second;
  if (first->array == second->array)
    return lanes_distance(story, first, second) != 0;
  /* A cell may take its neighbour from the other of two buffers. */
  return (*self)->array == write->place.array && (*other)->index < (*self)->index &&
         are_alike(story, first->array, second->array);
}

static bool is_written_again(const Story *story, const Write *write)
{
  int step = trace_event(story->trace, write->place.event)->step;
  return story_cell_writer(story, (CellAt){step, write->place.array, write->place.index}) >
         write->place.event;
}

static bool count_join(Gauge *gauge, const Write *write)
{
  const Story *story = gauge->story;
  Shape *shape = &gauge->shape;
  const Place *self = NULL;
  const Place *other = NULL;
  if (!find_join(story, write, &self, &other))
    return false;
  int64_t column = lane_offset(story, self);
  int64_t stride = lanes_distance(story, other, self);
  bool is_shared = other->index == gauge->last_other && column != gauge->last_join;
  gauge->fan = is_shared ? gauge->fan + 1 : 1;
  shape->widest_fan = MAX(shape->widest_fan, gauge->fan);
  gauge->last_other = other->index;
  if (shape->joins.count > 0 && column != gauge->last_join) {
    int64_t spacing = ABS(column - gauge->last_join);
    shape->spacing = shape->spacing ? MIN(shape->spacing, spacing) : spacing;
  }
  gauge->last_join = column;
  gauge->rightward += stride < 0;
  shape->changes_lane |= place_lane(story, other) != place_lane(story, &write->place) &&
                         lane_offset(story, &write->place) == column;
  tally(&shape->joins, write, ABS(stride));
  return true;
}

static bool builds_on_own_sum(const Story *story, const Write *write)
{
  const Trace *trace = story->trace;
  for (uint32_t i = write->sources.first; i < slice_end(write->sources); i++) {
    const Operand *source = story_source(story, i);
    if (!source->same_step || source->place.array != write->place.array)
      continue;
    const Event *store = trace_event(trace, source->place.event);
    if (store->kind == EVENT_LOAD && store->operand[0] != NONE)
      store = trace_event(trace, store->operand[0]);
    bool is_copy = store->kind == EVENT_STORE && store->operand[0] != NONE &&
                   trace_event(trace, store->operand[0])->kind == EVENT_LOAD;
    bool is_join = write->sources.count == 2 &&
                   write_source(story, write, 0)->array == write_source(story, write, 1)->array;
    if (store->thread == trace_event(trace, write->place.event)->thread && !(is_copy && is_join))
      return true;
  }
  return false;
}

static bool is_load_into(const Story *story, const Write *write, int32_t array)
{
  return write->operation == OP_COPY && write->place.array == array && write->sources.count > 0 &&
         array_is_global(story, write_source(story, write, 0)->array) &&
         !array_is_global(story, array);
}

/* A step that stores a block's results often saves its total too, and either may come first. */
static void choose_main_write(const Gauge *gauge, Tally *tally, Operation least, Operation most)
{
  const Story *story = gauge->story;
  g_autofree int64_t *counts = g_new0(int64_t, story->lanes->len);
  g_autofree const Write **firsts = g_new0(const Write *, story->lanes->len);
  for (uint32_t i = gauge->writes.first; i < slice_end(gauge->writes); i++) {
    const Write *write = story_write(story, i);
    int32_t lane = place_lane(story, &write->place);
    if (write->operation < least || write->operation > most ||
        !story_has_data_at(story, &write->place))
      continue;
    firsts[lane] = firsts[lane] ? firsts[lane] : write;
    counts[lane] += lane_is_output(story, story_lane(story, lane)) ? OUTPUT_WEIGHT : 1;
    if (counts[lane] > counts[place_lane(story, &tally->first->place)])
      tally->first = firsts[lane];
  }
}

static void survey_joins(Gauge *gauge)
{
  const Story *story = gauge->story;
  Shape *shape = &gauge->shape;
  shape->looks_right = 2 * gauge->rightward > shape->joins.count;
  int32_t array = shape->joins.first->place.array;
  for (uint32_t i = gauge->writes.first; array != NONE && i < slice_end(gauge->writes); i++)
    shape->loads |= is_load_into(story, story_write(story, i), array);
  /* After a load without a barrier, it is the load that writes a cell again. */
  for (uint32_t i = gauge->writes.first; !shape->loads && i < slice_end(gauge->writes); i++) {
    const Write *write = story_write(story, i);
    shape->repeats |= write->operation >= OP_COMBINE && is_written_again(story, write);
  }
}

Shape shape_measure(const Story *story, Slice writes)
{
  Gauge gauge = {.story = story, .writes = writes};
  Shape *shape = &gauge.shape;
  for (uint32_t i = writes.first; i < slice_end(writes); i++) {
    const Write *write = story_write(story, i);
    const Write *next = write + 1;
    if (i + 1 < slice_end(writes) &&
        (flow_is_swap(story, write, next) || flow_is_swap(story, next, write))) {
      tally(&shape->swaps, write, ABS(lanes_distance(story, &write->place, &next->place)));
      i++;
    } else if (write->operation >= OP_COMBINE) {
      gauge.serial += builds_on_own_sum(story, write);
      if (!count_join(&gauge, write))
        tally(&shape->computed, write, 0);
    } else {
      tally(write->operation == OP_COPY ? &shape->copies : &shape->constants, write, 0);
    }
  }
  shape->is_serial =
      gauge.serial > 0 && 2 * gauge.serial >= shape->joins.count + shape->computed.count;
  if (shape->joins.count)
    survey_joins(&gauge);
  if (shape->copies.count)
    choose_main_write(&gauge, &shape->copies, OP_COPY, OP_COPY);
  if (shape->computed.count)
    choose_main_write(&gauge, &shape->computed, OP_COMBINE, OP_SUM);
  return gauge.shape;
}

bool shape_find_shift(const Story *story, Slice writes, int32_t array, int64_t *shift)
{
  int64_t count = 0;
  *shift = 0;
  for (uint32_t i = writes.first; i < slice_end(writes); i++) {
    const Write *write = story_write(story, i);
    if (write->place.array != array || write->sources.count == 0)
      continue;
    int64_t own =
        lane_offset(story, &write->place) - lane_offset(story, write_source(story, write, 0));
    if (count++ > 0 && own != *shift)
      return false;
    *shift = own;
  }
  if (count == 1) /* one value is moved, not shifted */
    *shift = 0;
  return true;
}
