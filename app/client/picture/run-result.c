/* Chooses which outputs stand under the blocks of a whole run. */
#include "picture/diagram.h"

int64_t run_result_count(const Story *story, const Track *track)
{
  int64_t count = 0;
  for (int32_t column = 0; column < track->count; column++) {
    int64_t index = track->cells[column].index;
    if (index != NONE && index < story->trace->outputs->len)
      count += trace_output(story->trace, index)->wrong ? track->count : 1;
  }
  return count;
}

/* The columns are those of the launch that shows most of the output; or else of the input. */
void run_result_choose(Diagram *diagram)
{
  const Story *story = diagram->story;
  const Track *best = NULL;
  int64_t most = 0;
  for (guint i = 0; i < story->tracks->len; i++) {
    const Track *track = story_track(story, i);
    const Array *array =
        track->kind == TRACK_ARRAY ? trace_array(story->trace, track->array) : NULL;
    int64_t count =
        array && (array->is_input || array->is_output) ? run_result_count(story, track) : 0;
    if (count > 0 && (2 * count) + array->is_output >= most) {
      best = track;
      most = (2 * count) + array->is_output;
    }
  }
  Track *result = &diagram->result_track;
  result->cells = diagram->result_cells = g_new(CellName, result->count);
  for (int32_t column = 0; column < result->count; column++) {
    int64_t index = best ? best->cells[column].index : column;
    result->cells[column] = (CellName){NONE, index < story->trace->outputs->len ? index : NONE};
  }
  result->section = section_of_step(story, story_step_count(story) - 1);
  result->stride = 1;
}
