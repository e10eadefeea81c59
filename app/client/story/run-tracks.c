/* Stands the blocks of each launch side by side. Every launch is spread over the same width, so a
 * scan of the block totals lies under the blocks that they came from. */
#include "story/run-claims.h"

int32_t run_column_of(const Story *story, const Track *track, CellName cell)
{
  int column = GPOINTER_TO_INT(g_hash_table_lookup(track->columns, run_cell_key(story, cell)));
  return column && cell.index >= 0 ? column - 1 : COLUMN_HIDDEN;
}

static void add_track(Story *story, Track track)
{
  track.columns = g_hash_table_new(NULL, NULL);
  g_array_append_val(story->tracks, track);
}

/* An earlier block's copy of the same array, or NONE. */
static int32_t find_sibling(const Story *story, int32_t index)
{
  const Array *array = trace_array(story->trace, index);
  for (int32_t i = index - 1; i >= 0; i--) {
    const Array *other = trace_array(story->trace, i);
    if (section_of_part(story, other->part) != section_of_part(story, array->part))
      break;
    if (other->buffer == array->buffer && other->space == array->space)
      return i;
  }
  return NONE;
}

static void list_tracks(Story *story)
{
  g_array_set_size(story->tracks, 0);
  add_track(story, (Track){.kind = TRACK_REGISTERS, .array = NONE});
  add_track(story, (Track){.kind = TRACK_RESULT, .array = NONE});
  for (int32_t i = 0; i < (int32_t)story->sections->len; i++) {
    story_section(story, i)->registers = (int32_t)story->tracks->len;
    add_track(story, (Track){.kind = TRACK_REGISTERS, .array = NONE, .section = i});
  }
  for (int32_t i = 0; i < (int32_t)story->views->len; i++) {
    ArrayView *view = story_view(story, i);
    int32_t sibling = find_sibling(story, i);
    if (sibling != NONE) {
      view->track = story_view(story, sibling)->track;
      view->half = story_view(story, sibling)->half;
      continue;
    }
    view->half = array_is_global(story, i) ? 0 : view->half;
    view->track = (int32_t)story->tracks->len;
    Track track = {.kind = TRACK_ARRAY,
                   .array = i,
                   .section = section_of_part(story, trace_array(story->trace, i)->part)};
    add_track(story, track);
    track.first = view->half;
    if (view->half)
      add_track(story, track);
  }
}

/* Returns the width of the picture, in columns. */
static int32_t share_out_columns(Story *story)
{
  int64_t width = 1;
  int64_t slots = 1;
  for (guint i = 0; i < story->sections->len; i++) {
    const Section *section = story_section(story, i);
    width = MAX(width, section->parts.count * MAX(section->shown_cells, 1));
    slots = MAX(slots, section->parts.count);
  }
  story->slot_columns = (int32_t)((width + slots - 1) / slots);
  width = slots * story->slot_columns;
  for (guint i = 0; i < story->sections->len; i++) {
    Section *section = story_section(story, i);
    int64_t whole_slots = slots / section->parts.count * story->slot_columns;
    section->part_columns =
        (int32_t)(whole_slots >= section->shown_cells ? whole_slots : width / section->parts.count);
  }
  return (int32_t)width;
}

static void place_cell(const Story *story, Track *track, int32_t column, CellName cell)
{
  track->cells[column] = cell;
  g_hash_table_insert(track->columns, run_cell_key(story, cell), GINT_TO_POINTER(column + 1));
}

/* A block's one cell stands under its last. */
static void place_narrow_cells(const Story *story, Track *track, const Claims *claims)
{
  track->stride = story_section(story, track->section)->part_columns;
  for (int32_t block = 0; block < (int32_t)claims->blocks; block++)
    if (claims->cells[block]->len > 0)
      place_cell(story, track, ((block + 1) * track->stride) - 1,
                 g_array_index(claims->cells[block], CellName, 0));
}

/* A short array of a block, such as the sums of its warps, stands under the cells that it sums. */
static void place_wide_cells(const Story *story, Track *track, const Claims *claims)
{
  const Section *section = story_section(story, track->section);
  int32_t shown = (int32_t)MAX(section->shown_cells, 1);
  bool spreads = claims->length && !array_is_global(story, track->array) &&
                 section->cells == shown && shown % claims->length == 0;
  track->stride = section->part_columns / shown * (spreads ? shown / (int32_t)claims->length : 1);
  for (int32_t block = 0; block < (int32_t)claims->blocks; block++)
    for (int32_t i = 0; i < MIN((int32_t)claims->cells[block]->len, shown); i++)
      place_cell(story, track, (block * section->part_columns) + ((i + 1) * track->stride) - 1,
                 g_array_index(claims->cells[block], CellName, i));
}

/* A block that leaves its tile alone still shows it, where the launch before had it. */
static void inherit_cells(const Story *story, Track *track, const Claims *claims)
{
  const Array *array = trace_array(story->trace, track->array);
  int32_t room = story_section(story, track->section)->part_columns;
  for (const Track *earlier = track - 1; earlier->kind == TRACK_ARRAY; earlier--) {
    if (!array_is_global(story, earlier->array) ||
        trace_array(story->trace, earlier->array)->buffer != array->buffer ||
        earlier->stride != track->stride || earlier->is_narrow ||
        story_section(story, earlier->section)->part_columns != room)
      continue;
    for (int32_t column = 0; column < track->count; column++) {
      CellName cell = {track->array, earlier->cells[column].index};
      guint block = column / room;
      if (block < claims->blocks && claims->cells[block]->len == 0 &&
          cell.index >= array->kept_from && cell.index < array->kept_from + array->kept_count &&
          run_column_of(story, track, cell) < 0)
        place_cell(story, track, column, cell);
    }
    return;
  }
}

void run_tracks_build(Story *story)
{
  list_tracks(story);
  g_autoptr(GArray) all = run_claims_find(story);
  int32_t width = share_out_columns(story);
  for (guint i = 0; i < all->len; i++) {
    const Claims *claims = &g_array_index(all, Claims, i);
    Track *track = story_track(story, i);
    track->count = width;
    track->cells = g_new(CellName, width);
    for (int32_t column = 0; column < width; column++)
      track->cells[column] = (CellName){track->array, NONE};
    track->is_narrow = claims->length == 1;
    track->is_flag &= track->is_narrow && story_section(story, track->section)->part_columns > 1;
    (track->is_narrow ? place_narrow_cells : place_wide_cells)(story, track, claims);
    if (array_is_global(story, track->array) && !track->is_narrow)
      inherit_cells(story, track, claims);
  }
}
