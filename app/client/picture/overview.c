/* Lays out the overview, and finds what is under a point. */
#include "picture/overview-bands.h"

#include <math.h>

#define LEAST_BLOCK_PITCH 84.0
#define MOST_BLOCK_PITCH 150.0
#define LEAST_CLICKABLE 2.0 /* a block's share of the last strip */
#define FAULT_PULL 5.0
#define BAND_GAP 34.0

static int64_t count_blocks(const Launch *launch)
{
  return launch->refused ? 0 : dim3_volume(launch->grid);
}

bool overview_is_useful(const Trace *trace)
{
  return trace->launches->len > 1 ||
         (trace->launches->len == 1 && count_blocks(trace_launch(trace, 0)) > 1);
}

static BlockRun run_around(const BlockRun *within, int64_t block, int64_t count, Box box)
{
  int64_t first = CLAMP(block - (count / 2), within->first, within->first + within->count - count);
  return (BlockRun){first, count, box};
}

/* Returns the y below them, and the last in `narrowest`. */
static double place_strips(Band *band, BlockRun *narrowest, int64_t focus, double y)
{
  Box box = narrowest->box;
  for (;;) {
    narrowest->box = (Box){box.x, y, box.width, STRIP_HEIGHT};
    band->strips[band->strip_count++] = *narrowest;
    y += STRIP_PITCH;
    if ((double)narrowest->count * LEAST_CLICKABLE <= box.width || band->strip_count == MAX_STRIPS)
      return y;
    /* Three pixels' worth, so that it holds the block that a click was meant for. */
    int64_t count = (int64_t)MAX(box.width / 6, 3 * (double)narrowest->count / box.width);
    *narrowest = run_around(narrowest, focus, count, box);
  }
}

static void list_faults(const Trace *trace, int32_t launch, Band *band)
{
  for (int32_t i = 0; i < (int32_t)trace->findings->len; i++)
    if (trace_finding(trace, i)->launch == launch && trace_finding(trace, i)->title &&
        band->fault_count < MAX_BAND_FAULTS)
      band->faults[band->fault_count++] = i;
}

static int64_t choose_focus(const Trace *trace, int32_t launch, const Band *band, BlockAt focus)
{
  if (focus.launch == launch)
    return MAX(focus.block, 0);
  for (int i = 0; i < band->fault_count; i++)
    if (trace_finding(trace, band->faults[i])->block != NONE)
      return trace_finding(trace, band->faults[i])->block;
  return 0;
}

static double place_band(Overview *overview, int32_t launch, BlockAt focus, Box area)
{
  const Trace *trace = overview->trace;
  Band *band = &overview->bands[launch];
  list_faults(trace, launch, band);
  int64_t block = choose_focus(trace, launch, band, focus);
  BlockRun all = {0, count_blocks(trace_launch(trace, launch)), area};
  int64_t count = MIN(all.count, (int64_t)MAX(area.width / LEAST_BLOCK_PITCH, 2));
  double y = band->top = area.y;
  if (count < all.count)
    y = place_strips(band, &all, block, y);

  band->read.count = traffic_find_sums(trace, launch, false, band->read.arrays);
  band->read.y = y;
  y += band->read.count * SUM_PITCH;
  band->counts_flags = !traffic_has_look_back(trace, launch, false);
  band->arc_height = traffic_has_look_back(trace, launch, band->counts_flags) ? 46 : 0;
  y += band->arc_height;
  double width = MIN(area.width, (double)count * MOST_BLOCK_PITCH);
  Box box = {area.x + ((area.width - width) / 2), y, width, BLOCK_HEIGHT};
  band->close_up = run_around(&all, block, count, box);
  y += BLOCK_HEIGHT;

  band->written.count = traffic_find_sums(trace, launch, true, band->written.arrays);
  band->written.y = y + SUM_PITCH - SUM_HEIGHT;
  y += band->written.count * SUM_PITCH;
  band->faults_y = y + 4;
  return band->bottom = y + (band->fault_count * NOTE_HEIGHT);
}

Overview *overview_new(Trace *trace, double width, BlockAt focus)
{
  Overview *overview = g_new0(Overview, 1);
  *overview = (Overview){.trace = trace_ref(trace),
                         .width = width,
                         .gutter = CLAMP(width * 0.22, 130, 190),
                         .bands = g_new0(Band, trace->launches->len + 1)};
  if (focus.launch == NONE)
    focus = (BlockAt){trace->view.launch, trace->view.block};
  Box area = {overview->gutter, BAND_GAP / 2, MAX(width - overview->gutter - MARGIN, 100), 0};
  for (int32_t launch = 0; launch < (int32_t)trace->launches->len; launch++)
    area.y = place_band(overview, launch, focus, area) + BAND_GAP;
  overview->height = area.y - (BAND_GAP / 2) + LEGEND_HEIGHT;
  return overview;
}

void overview_free(Overview *overview)
{
  if (!overview)
    return;
  trace_unref(overview->trace);
  g_free(overview->bands);
  g_free(overview);
}

double overview_height(const Overview *overview)
{
  return overview->height;
}

Box run_part(const BlockRun *run, int64_t first, int64_t count)
{
  double pitch = run->box.width / (double)run->count;
  double width = MAX((double)count * pitch, 2);
  double middle = ((double)(first - run->first) + ((double)count / 2)) * pitch;
  double x = CLAMP(middle - (width / 2), 0, run->box.width - width);
  return (Box){run->box.x + x, run->box.y, width, run->box.height};
}

static bool is_block(const Overview *overview, BlockAt at)
{
  return at.launch >= 0 && at.launch < (int32_t)overview->trace->launches->len && at.block >= 0 &&
         at.block < count_blocks(trace_launch(overview->trace, at.launch));
}

Box overview_block_box(const Overview *overview, BlockAt at)
{
  if (!is_block(overview, at))
    return (Box){0};
  const Band *band = &overview->bands[at.launch];
  if (run_has(&band->close_up, at.block)) {
    Box box = run_part(&band->close_up, at.block, 1);
    return (Box){box.x + 4, box.y, box.width - 8, box.height};
  }
  int strip = band->strip_count - 1;
  while (!run_has(&band->strips[strip], at.block))
    strip--;
  return run_part(&band->strips[strip], at.block, 1);
}

Box overview_sum_box(const Overview *overview, const Handoff *row)
{
  const Band *band = &overview->bands[row->launch];
  const SumRows *sums = row->is_write ? &band->written : &band->read;
  Box block = overview_block_box(overview, (BlockAt){row->launch, row->block});
  double width = MIN(block.width - 8, 96);
  for (int i = 0; i < sums->count && row->from_block == NONE; i++)
    if (sums->arrays[i].buffer == row->buffer && run_has(&band->close_up, row->block))
      return (Box){box_middle(block).x - (width / 2), sums->y + (i * SUM_PITCH), width, SUM_HEIGHT};
  return (Box){0};
}

/* A click snaps to a nearby fault, unless the next strip already shows it: or its neighbours could
 * never be chosen. */
static BlockAt hit_run(const Trace *trace, int32_t launch, const BlockRun *run,
                       const BlockRun *next, double x)
{
  double along = (x - run->box.x) / run->box.width;
  for (guint i = 0; next && i < trace->findings->len; i++) {
    const Finding *finding = trace_finding(trace, i);
    if (finding->launch == launch && run_has(run, finding->block) &&
        !run_has(next, finding->block) &&
        fabs(box_middle(run_part(run, finding->block, 1)).x - x) <= FAULT_PULL)
      return (BlockAt){launch, finding->block};
  }
  if (run->count == 0 || along < 0 || along >= 1)
    return (BlockAt){NONE, 0};
  return (BlockAt){launch, run->first + MIN((int64_t)(along * (double)run->count), run->count - 1)};
}

BlockAt overview_hit(const Overview *overview, Point point)
{
  for (int32_t launch = 0; launch < (int32_t)overview->trace->launches->len; launch++) {
    const Band *band = &overview->bands[launch];
    for (int i = 0; i < band->strip_count; i++)
      if (fabs(point.y - box_middle(band->strips[i].box).y) <= (STRIP_HEIGHT / 2) + 4)
        return hit_run(overview->trace, launch, &band->strips[i],
                       i + 1 < band->strip_count ? &band->strips[i + 1] : NULL, point.x);
    if (point.y >= band->read.y && point.y < band->faults_y)
      return hit_run(overview->trace, launch, &band->close_up, NULL, point.x);
  }
  return (BlockAt){NONE, 0};
}

BlockAt overview_move(const Overview *overview, BlockAt from, int launches, int64_t blocks)
{
  const Trace *trace = overview->trace;
  BlockAt to = is_block(overview, from) ? from : (BlockAt){NONE, 0};
  int direction = launches < 0 && to.launch != NONE ? -1 : 1;
  int remaining = to.launch == NONE ? 1 : ABS(launches);
  for (int32_t launch = to.launch + direction;
       remaining > 0 && launch >= 0 && launch < (int32_t)trace->launches->len;
       launch += direction) {
    if (is_block(overview, (BlockAt){launch, 0})) {
      to.launch = launch;
      remaining--;
    }
  }
  if (to.launch == NONE)
    return to;
  int64_t last = count_blocks(trace_launch(trace, to.launch)) - 1;
  to.block = MIN(to.block, last);
  to.block += CLAMP(blocks, -to.block, last - to.block);
  return to;
}

char *overview_describe(const Overview *overview, BlockAt at)
{
  return is_block(overview, at) ? traffic_describe(overview->trace, at) : NULL;
}
