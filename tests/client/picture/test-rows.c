/* What the rows of one block say, and how they share the room. */
#include "runs.h"

#include "picture/frame.h"

/* The tree's share of a 1280 x 720 screen: in the window, and in Present. */
static const LayoutOptions window = {.width = 825, .height = 500};
static const LayoutOptions present = {.width = 1280, .height = 560};

static RunSpec habit(const char *entry, int64_t n, const char *block)
{
  return (RunSpec){"habits.cu", .n = n, .block = block, .entry = entry};
}

static void assert_whole(const Layout *layout, LayoutOptions options)
{
  g_assert_cmpfloat(layout_content(layout).width, ==, options.width);
  g_assert_cmpfloat(layout_content(layout).height, ==, options.height);
}

/* A dot for each step, and a bar for each barrier. */
static void assert_barriers(RunSpec spec, const char *expected)
{
  g_autoptr(Story) story = run_story(spec);
  GString *text = g_string_new(NULL);
  for (int step = 0; step < story_step_count(story); step++)
    g_string_append(text, story_follows_barrier(story, step) ? "|." : ".");
  assert_text(g_string_free(text, FALSE), expected);
}

static void test_barriers(void)
{
  assert_barriers((RunSpec){"kogge-stone", .n = 4}, ".|.|.|.|.|.");
  assert_barriers((RunSpec){"warp-shuffle", .n = 100}, "......|...|.");
  assert_barriers((RunSpec){"launches.cu", .n = 8, .entry = "by_levels"}, ".......");
}

static void test_cleared_padding(void)
{
  g_autoptr(Story) story = run_story(habit("cleared_padding", 256, "128"));
  for (int level = 0; level < 8; level++)
    assert_text(g_strdup_printf("stride = %d", 1 << level),
                story_step_name(story, level + 2)->subtitle);
  g_assert_false(story_is_gap(story, find_array(story, "tree"), 32)); /* it holds a 0 */
}

static void test_readers_are_not_at_work(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"compact", .n = 8});
  g_assert_cmpstr(story_step_name(story, 7)->title, ==, "Scatter");
  g_assert_cmpint(story_threads_at_work(story, 7), ==, 5);
  g_assert_true(story_find_span(story, 7, 3)->only_reads);
  assert_text(story_sentence(story, 7, 3), "Thread 3 reads places[7] = 5.");
  g_assert_cmpint(story_threads_at_work(story, 1), ==, 7); /* nobody writes in a read */
  LayoutOptions under_timeline = {.width = 825, .height = 455};
  g_autoptr(Layout) layout = layout_new(story, under_timeline);
  assert_whole(layout, under_timeline);
}

static void test_trees_open_whole(void)
{
  const char *names[] = {"blelloch", "brent-kung", "sklansky", "kogge-stone", "hillis-steele"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_test_message("%s", names[i]);
    g_autoptr(Story) small = run_story((RunSpec){names[i], .n = 16});
    g_autoptr(Layout) shown = layout_new_hiding(small, present, 21, 0);
    assert_whole(shown, present);
    g_assert_cmpfloat(shown->font_size * shown->scale, >=, 22);

    g_autoptr(Story) large = run_story((RunSpec){names[i], .n = 32});
    g_autoptr(Layout) layout = layout_new(large, window);
    assert_whole(layout, window);
    g_assert_cmpfloat(layout->font_size * layout->scale, >=, 8);
  }
}

static int count_merged_rows(Story *story, Labels labels)
{
  g_autoptr(Layout) layout = layout_new(story, (LayoutOptions){.labels = labels});
  int count = 0;
  for (guint row = 0; row < layout->diagram->rows->len; row++)
    count += layout->rows[row].is_merged;
  return count;
}

static void test_read_and_write_are_one_level(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"kogge-stone", .n = 16});
  g_assert_cmpint(story_step_count(story), ==, 10);
  g_assert_cmpint(count_merged_rows(story, LABELS_VALUES), ==, 4);
  g_assert_cmpint(count_merged_rows(story, LABELS_BANKS), ==, 0);

  g_autoptr(Layout) layout = layout_new(story, (LayoutOptions){0});
  g_assert_cmpfloat(layout->rows[3].y, ==, layout->rows[2].y);
  Point name = {MARGIN, row_middle(layout, 3) * layout->scale};
  g_assert_cmpint(layout_hit(layout, (Point){0, 0}, name).step, ==, 3);
  Hit cell = layout_move_focus(layout, &(Hit){0}, 2, 0, 0);
  g_assert_cmpint(layout_move_focus(layout, &cell, 2, 1, 0).step, ==, 4);
}

static void test_long_edges_stay_apart(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"hillis-steele", .n = 32});
  g_autoptr(Layout) layout = layout_new(story, window);
  for (int row = 1, stride = 1; stride < 32; row++, stride *= 2) {
    const RowBox *box = &layout->rows[row];
    g_assert_cmpint(diagram_row(layout->diagram, row)->parallel_edges, ==, stride);
    g_assert_cmpfloat((box->join_y - box[-1].y - box[-1].height) / stride, >=, 3);
  }
}

static void test_warp_scans_stay_together(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"warp-shuffle", .n = 100});
  g_autoptr(Layout) layout = layout_new(story, window);
  for (int row = 0; row < 6; row++)
    g_assert_cmpint(diagram_row(layout->diagram, row)->track, ==, TRACK_REGISTERS);
  Cell total;
  ScalarType type = TYPE_I32;
  g_assert_true(row_cell(layout->diagram, diagram_row(layout->diagram, 6), 3, &total, &type));
  g_assert_cmpint(total.value, ==, 3 + 1 + 7 + 0);
  g_assert_true(ruler_has_indices(layout, 0));
  g_assert_false(ruler_has_indices(layout, 7));
}

static void test_leading_zeros_are_left_out(void)
{
  g_autoptr(Story) story = run_story(habit("zeros_first", 8, "1024"));
  g_autoptr(Layout) layout = layout_new(story, window);
  g_assert_cmpint(track_in_row(layout, 0)->first, ==, 1024);
  g_assert_cmpint(layout->columns, ==, 8);
  g_assert_cmpfloat(layout->font_size, >, 0);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/rows/barriers", test_barriers);
  g_test_add_func("/rows/cleared-padding", test_cleared_padding);
  g_test_add_func("/rows/readers-are-not-at-work", test_readers_are_not_at_work);
  g_test_add_func("/rows/trees-open-whole", test_trees_open_whole);
  g_test_add_func("/rows/read-and-write-are-one-level", test_read_and_write_are_one_level);
  g_test_add_func("/rows/long-edges-stay-apart", test_long_edges_stay_apart);
  g_test_add_func("/rows/warp-scans-stay-together", test_warp_scans_stay_together);
  g_test_add_func("/rows/leading-zeros-are-left-out", test_leading_zeros_are_left_out);
  int status = g_test_run();
  runs_finish();
  return status;
}
