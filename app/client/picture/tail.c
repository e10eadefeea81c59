/* Draws a row's tail: the one box that stands for all its cells past the data. */
#include "picture/frame.h"

typedef struct {
  int64_t writes;
  int32_t written_column;
  int32_t finding; /* the first that marks one of its cells, or NONE */
  bool is_bad;
} TailCounts;

static TailCounts tally_tail(const Frame *frame, const Row *row)
{
  TailCounts tally = {.finding = NONE};
  guint end = row_first_touch(row, diagram_track(frame->diagram, row->track)->count);
  for (guint i = row_first_touch(row, frame->layout->columns); i < end; i++) {
    const Touch *touch = &g_array_index(row->touches, Touch, i);
    if ((touch->flags & TOUCH_WRITTEN) && !cell_is_waiting(frame, row, touch)) {
      tally.writes++;
      tally.written_column = touch->column;
    }
    tally.finding = tally.finding == NONE ? touch->finding : tally.finding;
    tally.is_bad |= touch_is_bad(touch);
  }
  return tally;
}

/* A lone write is often the root's, so its value is worth showing. */
static Phrase tail_label(const Frame *frame, const Row *row, TailCounts tally)
{
  if (tally.writes != 1)
    return tally.writes ? phrase_count(tally.writes, "write") : (Phrase){"…"};
  const Track *track = diagram_track(frame->diagram, row->track);
  return phrase_printf(
      "[%s] = %s", phrase_index(track_ruler_start(frame->story, track) + tally.written_column).text,
      cell_label(frame, row, tally.written_column).text);
}

void draw_tail(const Frame *frame, int32_t index)
{
  const Palette *palette = frame->palette;
  const Row *row = diagram_row(frame->diagram, index);
  Box box = geometry_cell(frame->layout, index, frame->layout->columns);
  if (!is_filled_in(frame, row->step)) {
    draw_placeholder(frame, box, palette->outline);
    return;
  }
  TailCounts tally =
      is_revealed(frame, row->step) ? tally_tail(frame, row) : (TailCounts){.finding = NONE};
  bool tells_faults = shows_faults(frame, row->step);
  Hue hue = tally.writes ? phase_hue(frame, row->step) : (Hue){palette->outline, palette->ground};
  if (tally.is_bad && tells_faults)
    hue = palette->fault;
  draw_cell_box(frame, box, hue.tint, hue.ink, 1);
  if (box.height >= 12)
    draw_text(frame, tail_label(frame, row, tally).text, box_middle(box),
              (TextStyle){MIN(box.height - 3, 13), tally.writes ? palette->text : palette->dim_text,
                          ALIGN_MIDDLE, false, box.width - 6});
  if (tally.finding != NONE && tells_faults)
    draw_marked_cell(frame, box, tally.finding);
}
