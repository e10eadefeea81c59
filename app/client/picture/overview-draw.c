/* Draws the overview, band by band. */
#include "picture/overview-bands.h"

#include "picture/frame.h"

#include <math.h>

typedef struct {
  Frame frame; /* with no layout or scene */
  const Overview *overview;
  Labels labels;
  BlockAt hover;
  BlockAt lit; /* whose look-back stands out */
  int32_t launch;
  const Band *band;
} OverviewFrame;

static Box block_box(const OverviewFrame *view, int32_t launch, int64_t block)
{
  return overview_block_box(view->overview, (BlockAt){launch, block});
}

static Traffic traffic(const OverviewFrame *view, int32_t launch, int64_t block)
{
  return traffic_of_block(view->frame.trace, (BlockAt){launch, block});
}

static void draw_arrow(const OverviewFrame *view, Point from, Point to, Color color)
{
  path_line(view->frame.cr, from, to);
  paint_stroke(view->frame.cr, color, 1.3);
  path_arrowhead(view->frame.cr, from, to, 7);
  cairo_fill(view->frame.cr);
}

static Point top_of(Box box)
{
  return (Point){box_middle(box).x, box.y};
}

static Point foot_of(Box box)
{
  return (Point){box_middle(box).x, box.y + box.height};
}

static void draw_side_label(const OverviewFrame *view, const char *text, Box beside)
{
  const Frame *frame = &view->frame;
  Point at = {beside.x - 10, box_middle(beside).y};
  TextStyle style = {12, frame->palette->dim_text, ALIGN_RIGHT, false, at.x - MARGIN};
  double width = painter_measure(frame->painter, text, style);
  paint_fill(frame->cr, (Box){at.x - width - 2, at.y - 8, width + 4, 16}, frame->palette->ground);
  draw_text(frame, text, at, style);
}

static void draw_title(const OverviewFrame *view)
{
  const Launch *launch = trace_launch(view->frame.trace, view->launch);
  const Palette *palette = view->frame.palette;
  double y = box_middle(view->band->close_up.box).y;
  TextStyle style = {14, launch->refused ? palette->fault.ink : palette->text, ALIGN_LEFT, true,
                     view->overview->gutter - MARGIN - 4};
  g_autofree char *name = g_strdup_printf("%d. %s", view->launch + 1, launch->kernel);
  draw_text(&view->frame, name, (Point){MARGIN, y - 8}, style);
  Phrase shape = phrase_printf("%s of %s", phrase_count(dim3_volume(launch->grid), "block").text,
                               phrase_count(dim3_volume(launch->block), "thread").text);
  style = (TextStyle){12, palette->dim_text, ALIGN_LEFT, false, style.max_width};
  draw_text(&view->frame, shape.text, (Point){MARGIN, y + 9}, style);
  if (launch->refused)
    draw_text(&view->frame, "CUDA would refuse this launch, so no block ran.",
              (Point){view->overview->gutter + 4, y},
              (TextStyle){13, palette->text, ALIGN_LEFT, false,
                          view->overview->width - view->overview->gutter - MARGIN});
}

static void draw_fault_symbol(const OverviewFrame *view, int32_t finding, Point at)
{
  draw_symbol(&view->frame, trace_finding(view->frame.trace, finding)->kind, at, 7,
              finding_hue(&view->frame, finding).ink);
}

/* Blocks that have the fault are coloured, and those that may are pale. The first and the last
 * have its symbol. */
static void draw_strip_fault(const OverviewFrame *view, const BlockRun *strip, int32_t index)
{
  const Finding *finding = trace_finding(view->frame.trace, index);
  Color ink = finding_hue(&view->frame, index).ink;
  int64_t unknown = MAX(MAX(FINDING_KNOWN_BLOCKS, finding->block), strip->first);
  int64_t end = MIN(finding->blocks.last, strip->first + strip->count);
  if (unknown < end)
    paint_fill(view->frame.cr, run_part(strip, unknown, end - unknown),
               color_mix(view->frame.palette->ground, ink, 0.35));
  for (int64_t block = strip->first; block < FINDING_KNOWN_BLOCKS && run_has(strip, block); block++)
    if (block_set_has(&finding->blocks, block))
      paint_fill(view->frame.cr, box_grow(run_part(strip, block, 1), -0.25), ink);
  if (finding->blocks.last > finding->block && run_has(strip, finding->blocks.last))
    draw_fault_symbol(view, index, box_middle(run_part(strip, finding->blocks.last, 1)));
  if (run_has(strip, finding->block))
    draw_fault_symbol(view, index, box_middle(run_part(strip, finding->block, 1)));
}

/* A strip, and the lens that opens a part of it onto what is below. */
static void draw_strip(const OverviewFrame *view, const BlockRun *strip, const BlockRun *below)
{
  cairo_t *cr = view->frame.cr;
  const Palette *palette = view->frame.palette;
  Hue hue = palette->phases[PHASE_UP_SWEEP];
  Box part = run_part(strip, below->first, below->count);
  double foot = strip->box.y + STRIP_PITCH - 2;
  path_line(cr, (Point){part.x, part.y + part.height}, (Point){below->box.x, foot});
  cairo_line_to(cr, below->box.x + below->box.width, foot);
  cairo_line_to(cr, part.x + part.width, part.y + part.height);
  paint_color(cr, hue.tint);
  cairo_fill(cr);
  paint_fill(cr, strip->box, palette->outline);
  paint_fill(cr, part, color_mix(hue.tint, hue.ink, 0.45));
  for (int64_t i = 1; i < strip->count && strip->box.width >= 5 * (double)strip->count; i++)
    paint_fill(cr, (Box){round(run_part(strip, strip->first + i, 1).x), part.y, 1, part.height},
               palette->ground);
  const Trace *trace = view->frame.trace;
  if (trace->view.launch == view->launch && run_has(strip, trace->view.block))
    paint_fill(cr, run_part(strip, trace->view.block, 1), hue.ink);
  for (int32_t i = (int32_t)view->frame.trace->findings->len - 1; i >= 0; i--)
    if (trace_finding(view->frame.trace, i)->launch == view->launch)
      draw_strip_fault(view, strip, i);
  if (view->hover.launch == view->launch && run_has(strip, view->hover.block)) {
    path_rounded(cr, box_grow(run_part(strip, view->hover.block, 1), 1.5), 1);
    paint_stroke(cr, palette->text, 1.5);
  }
  draw_side_label(view,
                  phrase_printf("blocks %s–%s", phrase_index(strip->first).text,
                                phrase_index(strip->first + strip->count - 1).text)
                      .text,
                  strip->box);
}

/* From the blocks of the launch before that wrote what this row read. */
static void draw_feeds(const OverviewFrame *view, const Handoff *read)
{
  const BlockRun *above = &view->band[-1].close_up;
  Box to = overview_sum_box(view->overview, read);
  to = to.width > 0 ? to : block_box(view, read->launch, read->block);
  for (int64_t block = above->first; run_has(above, block); block++) {
    Traffic made = traffic(view, view->launch - 1, block);
    for (guint i = 0; i < made.count; i++) {
      const Handoff *write = &made.rows[i];
      if (!write->is_write || write->buffer != read->buffer || write->index_min > read->index_max ||
          write->index_max < read->index_min)
        continue;
      Box from = overview_sum_box(view->overview, write);
      from = from.width > 0 ? from : block_box(view, write->launch, block);
      Point start = foot_of(from);
      Point end = top_of(to);
      end.x += CLAMP((start.x - end.x) / 6, -to.width * 0.45, to.width * 0.45);
      start.x += CLAMP((end.x - start.x) / 2, -from.width * 0.45, from.width * 0.45);
      draw_arrow(view, start, end, view->frame.palette->dim_text);
    }
  }
}

static void draw_arc(const OverviewFrame *view, const Handoff *row, bool is_lit)
{
  cairo_t *cr = view->frame.cr;
  const Palette *palette = view->frame.palette;
  const BlockRun *shown = &view->band->close_up;
  Box reader = block_box(view, row->launch, row->block);
  double distance = (double)(row->block - row->from_block);
  double side = distance > 0 ? -1 : 1;
  double rise = view->band->arc_height * (1.3 - (0.75 / fabs(distance)));
  Point to = {top_of(reader).x + (side * 0.35 * reader.width / fabs(distance)), reader.y};
  Point from = {shown->box.x + (distance > 0 ? 0 : shown->box.width), reader.y - (rise * 0.6)};
  if (run_has(shown, row->from_block)) {
    from = top_of(block_box(view, row->launch, row->from_block));
    from.x -= side * reader.width / 4;
  }
  Point bend = {to.x + (side * 14), to.y - rise};
  cairo_move_to(cr, from.x, from.y);
  cairo_curve_to(cr, from.x - (side * 14), bend.y, bend.x, bend.y, to.x, to.y);
  Color ink = palette->phases[PHASE_SCAN].ink;
  paint_stroke(cr, is_lit ? ink : color_mix(ink, palette->ground, 0.45), is_lit ? 2.2 : 1);
  path_arrowhead(cr, bend, to, is_lit ? 9 : 6);
  cairo_fill(cr);
}

static void draw_links(const OverviewFrame *view, int64_t block)
{
  Traffic own = traffic(view, view->launch, block);
  for (guint i = 0; i < own.count; i++) {
    const Handoff *row = &own.rows[i];
    if (traffic_is_look_back(row, view->band->counts_flags))
      draw_arc(view, row, view->lit.launch == view->launch && view->lit.block == block);
    else if (!row->is_write && view->launch > 0 && view->band->strip_count == 0)
      draw_feeds(view, row);
  }
}

static bool is_read_by_lit(const OverviewFrame *view, const Handoff *write)
{
  Traffic own = traffic_of_block(view->frame.trace, view->lit);
  for (guint i = 0; view->lit.launch == write->launch && i < own.count; i++)
    if (own.rows[i].from_block == write->block && own.rows[i].buffer == write->buffer)
      return true;
  return false;
}

static void draw_sum(const OverviewFrame *view, const Handoff *row)
{
  const Palette *palette = view->frame.palette;
  Box box = overview_sum_box(view->overview, row);
  if (box.width == 0)
    return;
  Box block = block_box(view, row->launch, row->block);
  Hue hue = palette->phases[row->is_write ? PHASE_UP_SWEEP : PHASE_DOWN_SWEEP];
  if (row->is_write && box.y == view->band->written.y)
    draw_arrow(view, foot_of(block), top_of(box), hue.ink);
  else if (!row->is_write && box.y + SUM_PITCH >= block.y - view->band->arc_height)
    draw_arrow(view, foot_of(box), top_of(block), hue.ink);
  bool is_lit = row->is_write && is_read_by_lit(view, row);
  draw_cell_box(&view->frame, box, hue.tint, is_lit ? palette->phases[PHASE_SCAN].ink : hue.ink,
                is_lit ? 3.2 : 1.2);
  draw_text(&view->frame, phrase_label(row->type, row->last, view->labels == LABELS_SUMS).text,
            box_middle(box), (TextStyle){14, palette->text, ALIGN_MIDDLE, true, box.width - 8});
}

static Phrase block_caption(const OverviewFrame *view, int64_t block, Traffic own)
{
  Phrase predecessors = traffic_name_predecessors(own, view->band->counts_flags);
  const Handoff *tile = traffic_tile(own);
  if (block >= trace_launch(view->frame.trace, view->launch)->blocks_run)
    return phrase_printf("did not run");
  if (predecessors.text[0])
    return phrase_printf("read %s", predecessors.text);
  if (!tile)
    return (Phrase){""};
  Phrase range = phrase_range(tile->index_min, tile->index_max);
  Phrase named = phrase_printf("%s[%s]", tile->array, range.text);
  double room = block_box(view, view->launch, block).width;
  return painter_measure(view->frame.painter, named.text, (TextStyle){.size = 10.5}) < room - 8
             ? named
             : phrase_printf("[%s]", range.text);
}

static void draw_block(const OverviewFrame *view, int64_t block)
{
  const Frame *frame = &view->frame;
  const Palette *palette = frame->palette;
  BlockAt at = {view->launch, block};
  Box box = block_box(view, at.launch, block);
  int32_t finding = traffic_fault(view->frame.trace, at);
  bool is_on_view = traffic_is_on_view(view->frame.trace, at);
  Hue hue = finding != NONE ? finding_hue(frame, finding)
                            : palette->phases[is_on_view ? PHASE_UP_SWEEP : PHASE_LOAD];
  draw_cell_box(frame, box, is_on_view ? hue.ink : hue.tint, hue.ink, finding == NONE ? 1 : 2);
  Traffic own = traffic(view, at.launch, block);
  Phrase caption = block_caption(view, block, own);
  Point middle = box_middle(box);
  TextStyle style = {13.5, is_on_view ? palette->ground : palette->text, ALIGN_MIDDLE, true,
                     box.width - 8};
  draw_text(frame, phrase_printf("Block %s", phrase_index(block).text).text,
            (Point){middle.x, middle.y - (caption.text[0] ? 8 : 0)}, style);
  style.size = 12;
  style.bold = false;
  draw_text(frame, caption.text, (Point){middle.x, middle.y + 9}, style);
  for (guint i = 0; i < own.count; i++)
    draw_sum(view, &own.rows[i]);
  if (finding != NONE)
    draw_fault_symbol(view, finding, (Point){box.x + box.width - 3, box.y + 1});
  if (view->hover.launch == at.launch && view->hover.block == block) {
    path_rounded(frame->cr, box_grow(box, 2.5), 7);
    paint_stroke(frame->cr, palette->text, 2);
  }
}

static void draw_sum_names(const OverviewFrame *view, const SumRows *sums, const char *verb)
{
  const BlockRun *shown = &view->band->close_up;
  for (int i = 0; i < sums->count; i++) {
    Box row = {shown->box.x + 4, sums->y + (i * SUM_PITCH), 0, SUM_HEIGHT};
    draw_side_label(view, phrase_printf("%s %s[]", verb, sums->arrays[i].array).text, row);
    if (traffic(view, view->launch, shown->first).count == 0 &&
        traffic(view, view->launch, shown->first + shown->count - 1).count == 0)
      draw_text(&view->frame, "not kept for these blocks", box_middle(row),
                (TextStyle){.size = 12, .color = view->frame.palette->dim_text});
  }
}

static Phrase name_blocks(const Finding *finding)
{
  if (finding->block == NONE)
    return (Phrase){""};
  if (finding->blocks.last <= finding->block)
    return phrase_printf("%s block %s: ", finding->kind == FINDING_WRONG_RESULT ? "First in" : "In",
                         phrase_index(finding->block).text);
  return phrase_printf("First in block %s, last in %s: ", phrase_index(finding->block).text,
                       phrase_index(finding->blocks.last).text);
}

static void draw_faults(const OverviewFrame *view)
{
  for (int i = 0; i < view->band->fault_count; i++) {
    int32_t index = view->band->faults[i];
    const Finding *finding = trace_finding(view->frame.trace, index);
    Point at = {view->overview->gutter + 11, view->band->faults_y + ((i + 0.5) * NOTE_HEIGHT)};
    g_autofree char *text = g_strconcat(name_blocks(finding).text, finding->title, NULL);
    TextStyle style = {13, finding_hue(&view->frame, index).ink, ALIGN_LEFT, true,
                       MAX(view->overview->width - at.x - 12 - MARGIN, 1)};
    double width = painter_measure(view->frame.painter, text, style);
    paint_fill(view->frame.cr, (Box){at.x, at.y - 8, width + 16, 17}, view->frame.palette->ground);
    draw_fault_symbol(view, index, at);
    draw_text(&view->frame, text, (Point){at.x + 12, at.y}, style);
  }
}

static void draw_band(const OverviewFrame *view)
{
  const Band *band = view->band;
  if (view->launch > 0)
    paint_fill(view->frame.cr, (Box){MARGIN, band->top - 17, view->overview->width - 24, 1},
               view->frame.palette->outline);
  draw_title(view);
  for (int i = 0; i < band->strip_count; i++)
    draw_strip(view, &band->strips[i],
               i + 1 < band->strip_count ? &band->strips[i + 1] : &band->close_up);
  for (int64_t block = band->close_up.first; run_has(&band->close_up, block); block++)
    draw_links(view, block);
  for (int64_t block = band->close_up.first; run_has(&band->close_up, block); block++)
    draw_block(view, block);
  draw_sum_names(view, &band->read, "reads");
  draw_sum_names(view, &band->written, "writes");
  draw_faults(view);
}

static const char *explain(const Overview *overview)
{
  for (guint i = 0; i < overview->trace->launches->len; i++)
    if (overview->bands[i].arc_height > 0)
      return "The filled block is on view. An arc leads to a block from one whose value it read.";
  if (overview->trace->launches->len == 0)
    return "No kernel was launched.";
  return overview->trace->view.launches > 1
             ? "Launches run from top to bottom. The filled blocks are on view, as one tree."
             : "Launches run from top to bottom. The filled block is on view.";
}

void overview_draw(Painter *painter, cairo_t *cr, const Overview *overview, const Palette *palette,
                   Labels labels, BlockAt hover)
{
  const Trace *trace = overview->trace;
  OverviewFrame view = {
      .frame = {.cr = cr, .painter = painter, .trace = trace, .palette = palette},
      .overview = overview,
      .labels = labels,
      .hover = hover,
      .lit = hover.launch == NONE ? (BlockAt){trace->view.launch, trace->view.block} : hover};
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
  cairo_clip_extents(cr, &left, &top, &right, &bottom);
  paint_fill(cr, (Box){0, top, overview->width, MIN(bottom, overview->height) - top},
             palette->ground);
  /* From the last, so that a band covers the arrows that leave it. */
  for (view.launch = (int32_t)trace->launches->len - 1; view.launch >= 0; view.launch--) {
    view.band = &overview->bands[view.launch];
    if (view.band->bottom + MARGIN >= top && (view.launch == 0 || view.band[-1].top <= bottom))
      draw_band(&view);
  }
  draw_text(&view.frame, explain(overview), (Point){MARGIN, overview->height - (LEGEND_HEIGHT / 2)},
            (TextStyle){12, palette->dim_text, ALIGN_LEFT, false, overview->width - (2 * MARGIN)});
}
