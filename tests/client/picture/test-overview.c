/* The overview of launches and blocks, and the thumbnails, from real runs. */
#include "runs.h"

#include "picture/overview-bands.h"
#include "picture/thumbnail.h"

#include <string.h>

static const BlockAt nowhere = {NONE, 0};

static void assert_block(BlockAt at, int32_t launch, int64_t block)
{
  g_assert_cmpint(at.launch, ==, launch);
  g_assert_cmpint(at.block, ==, block);
}

static void test_sums_between_launches(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"launches.cu", .n = 12, .entry = "by_tiles"});
  g_assert_true(overview_is_useful(story->trace));
  g_autoptr(Overview) overview = overview_new(story->trace, 700, nowhere);
  g_autoptr(GString) sums = g_string_new(NULL);
  for (guint i = 0; i < story->trace->handoffs->len; i++) {
    const Handoff *row = trace_handoff(story->trace, i);
    Box box = overview_sum_box(overview, row);
    if (box.width == 0)
      continue;
    g_string_append_printf(sums, "%c%d ", row->is_write ? 'w' : 'r', (int)row->last.value);
    assert_block(overview_hit(overview, box_middle(box)), row->launch, row->block);
  }
  g_assert_cmpstr(sums->str, ==, "w11 w14 w11 r0 r11 r25 ");
  g_autofree char *text = overview_describe(overview, (BlockAt){2, 2});
  g_assert_nonnull(strstr(text, "Read totals[2] = 25, the sum of inputs 0 to 7."));
  g_assert_null(overview_describe(overview, (BlockAt){1, 1}));
  assert_block(overview_move(overview, nowhere, 0, 0), 0, 0);
  assert_block(overview_move(overview, (BlockAt){0, 2}, 1, 0), 1, 0);
  assert_block(overview_move(overview, (BlockAt){0, 1}, 9, 9), 2, 2);
  assert_block(overview_move(overview, (BlockAt){2, 1}, -9, -9), 0, 0);

  g_autoptr(Story) lone = run_story((RunSpec){"blelloch", .n = 8});
  g_assert_false(overview_is_useful(lone->trace));
}

/* Clicks on whole pixels, as near to the block as can be, until that block is hit. */
static int count_clicks(Trace *trace, double width, BlockAt from, BlockAt wanted)
{
  int clicks = 0;
  for (; from.block != wanted.block && clicks < 9; clicks++) {
    g_autoptr(Overview) overview = overview_new(trace, width, from);
    Point middle = box_middle(overview_block_box(overview, wanted));
    from = overview_hit(overview, (Point){(int)middle.x, (int)middle.y});
  }
  return clicks;
}

static void test_any_of_many_blocks(void)
{
  enum { BLOCKS = 65536 };
  g_autoptr(Story) story =
      run_story((RunSpec){"launches.cu", .n = (4 * BLOCKS) - 1, .entry = "by_tiles"});
  Trace *trace = story->trace;
  BlockAt last = {0, BLOCKS - 1};
  g_assert_cmpint(traffic_fault(trace, last), !=, NONE);
  g_assert_cmpint(traffic_fault(trace, (BlockAt){0, 0}), ==, NONE);
  for (int width = 480; width <= 1280; width += 400) {
    g_assert_cmpint(count_clicks(trace, width, (BlockAt){0, 0}, last), ==, 1);
    for (int64_t block = 1; block < BLOCKS; block += 97)
      g_assert_cmpint(count_clicks(trace, width, last, (BlockAt){0, block}), <=, 3);
    for (int64_t block = BLOCKS - 1500; block < BLOCKS; block += 7) /* beside the fault */
      g_assert_cmpint(count_clicks(trace, width, (BlockAt){0, 0}, (BlockAt){0, block}), <=, 4);
  }
}

static void test_every_faulty_block_is_marked(void)
{
  g_autoptr(Story) story =
      run_story((RunSpec){"brent-kung.cu", .n = 20, .grid = "300", .block = "8"});
  const int64_t sound[] = {0, 1};
  const int64_t faulty[] = {2, 3, 255, 299};
  for (size_t i = 0; i < G_N_ELEMENTS(sound); i++)
    g_assert_cmpint(traffic_fault(story->trace, (BlockAt){0, sound[i]}), ==, NONE);
  for (size_t i = 0; i < G_N_ELEMENTS(faulty); i++)
    g_assert_cmpint(traffic_fault(story->trace, (BlockAt){0, faulty[i]}), !=, NONE);
}

static void test_predecessors(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"look-back", .n = 32});
  const char *const expected[] = {"", "0", "0–1", "0–2"};
  for (int64_t block = 0; block < 4; block++) {
    Phrase read =
        traffic_name_predecessors(traffic_of_block(story->trace, (BlockAt){0, block}), false);
    g_assert_cmpstr(read.text, ==, expected[block]);
  }
}

/* A checksum of the thumbnail, or of the overview. Free it. */
static char *draw(Story *story, bool is_thumbnail)
{
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 600, 400);
  cairo_t *cr = cairo_create(surface);
  g_autoptr(Painter) painter = painter_new();
  g_autoptr(Overview) overview = overview_new(story->trace, 600, nowhere);
  if (is_thumbnail)
    thumbnail_draw(cr, story, palette_get(false), (Box){0, 0, 72, 44});
  else
    overview_draw(painter, cr, overview, palette_get(true), LABELS_SUMS, (BlockAt){0, 0});
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, cairo_image_surface_get_data(surface),
                                          (size_t)600 * 400 * 4);
  cairo_surface_destroy(surface);
  return sum;
}

static void test_every_run_draws(void)
{
  for (const RunSpec *spec = every_run; spec->source; spec++) {
    g_autoptr(Story) story = run_story(*spec);
    g_free(draw(story, false));
    g_free(draw(story, true));
  }
}

static void test_thumbnails_differ(void)
{
  const RunSpec specs[] = {{"blelloch", .n = 8},   {"blelloch", .n = 6},
                           {"blelloch", .n = 1},   {"kogge-stone", .n = 8},
                           {"brent-kung", .n = 8}, {"sklansky", .n = 8},
                           {"look-back", .n = 32}, {"launches.cu", .n = 16, .entry = "by_tiles"}};
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
    g_autoptr(Story) story = run_story(specs[i]);
    g_assert_true(g_hash_table_add(seen, draw(story, true)));
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/overview/sums-between-launches", test_sums_between_launches);
  g_test_add_func("/overview/any-of-many-blocks", test_any_of_many_blocks);
  g_test_add_func("/overview/every-faulty-block", test_every_faulty_block_is_marked);
  g_test_add_func("/overview/predecessors", test_predecessors);
  g_test_add_func("/overview/every-run-draws", test_every_run_draws);
  g_test_add_func("/overview/thumbnails-differ", test_thumbnails_differ);
  int status = g_test_run();
  runs_finish();
  return status;
}
