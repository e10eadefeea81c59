/* While teaching, the picture shows no sign of a fault before its step, or its thread's turn. */
#include "client/picture/runs.h"
#include "picture/geometry.h"
#include "picture/picture.h"
#include "teach/question.h"

#include <math.h>

enum { WIDTH = 1000, HEIGHT = 700 };

static Layout *hiding_after(Story *story, int step)
{
  return layout_new_hiding(story, (LayoutOptions){.width = WIDTH, .height = HEIGHT}, 0,
                           story_step_count(story) - 1 - step);
}

static bool is_near(uint32_t pixel, Color color)
{
  return fabs((pixel >> 16 & 255) - color.red * 255) +
             fabs((pixel >> 8 & 255) - color.green * 255) + fabs((pixel & 255) - color.blue * 255) <
         12;
}

static int count_pixels(Story *story, int last_told, Scene scene, Color color)
{
  g_autoptr(Layout) layout = hiding_after(story, last_told);
  g_autoptr(Painter) painter = painter_new();
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(surface);
  scene.palette = palette_get(false);
  scene.progress = 1;
  scene.hides_ahead = true;
  scene.scroll = layout_reveal(layout, (Point){0, 0}, scene.step, NONE);
  picture_draw(painter, cr, layout, &scene);
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  const uint32_t *pixels = (const uint32_t *)(void *)cairo_image_surface_get_data(surface);
  int count = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    count += is_near(pixels[i], color);
  cairo_surface_destroy(surface);
  return count;
}

static bool shows_red(Story *story, int last_told, Scene scene)
{
  return count_pixels(story, last_told, scene, palette_get(false)->fault.ink) > 0;
}

static void test_no_red_before_its_step(void)
{
  int faults = 0;
  for (const RunSpec *spec = every_run; spec->source; spec++) {
    g_autoptr(Story) story = run_story(*spec);
    int step = 0;
    while (step < story_step_count(story) && !story_step_name(story, step)->faulty)
      step++;
    if (step == story_step_count(story))
      continue;
    faults++;
    g_test_message("%s %s, n = %d", spec->source, spec->entry ? spec->entry : "", (int)spec->n);
    g_assert_true(shows_red(story, step, (Scene){.step = step, .thread = NONE}));
    g_assert_false(shows_red(story, step - 1, (Scene){.step = step, .thread = NONE, .asks = true}));
    if (step > 0)
      g_assert_false(shows_red(story, step - 1, (Scene){.step = step - 1, .thread = NONE}));
  }
  g_assert_cmpint(faults, >, 10);
}

static void test_no_red_before_its_thread(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"blelloch", .n = 8, .shared = "16"});
  g_assert_cmpint(story_first_faulty_thread(story, 0), ==, 2);
  g_assert_false(shows_red(story, -1, (Scene){.thread = 1, .one_at_a_time = true}));
  g_assert_true(shows_red(story, 0, (Scene){.thread = 2, .one_at_a_time = true}));
}

static void test_strip_waits_for_each_thread(void)
{
  g_autoptr(Story) story = run_story((RunSpec){"blelloch", .n = 512, .shared = "1024"});
  Color ink = palette_get(false)->phases[PHASE_LOAD].ink;
  Scene early = {.thread = 0, .one_at_a_time = true};
  Scene later = {.thread = 100, .one_at_a_time = true};
  g_assert_cmpint(count_pixels(story, -1, early, ink) + 1000, <,
                  count_pixels(story, -1, later, ink));
  g_assert_false(shows_red(story, -1, later));
  g_assert_true(shows_red(story, 0, (Scene){.thread = 128, .one_at_a_time = true}));
}

static double first_cell_x(Story *story, int step)
{
  g_autoptr(Layout) layout = hiding_after(story, step);
  return layout_move_focus(layout, &(Hit){0}, 0, 0, 0).box.x;
}

static void test_no_room_before_its_step(void)
{
  g_autoptr(Story) six = run_story((RunSpec){"blelloch", .n = 6});
  g_assert_cmpfloat(first_cell_x(six, 5) + 60, <, first_cell_x(six, 6));

  g_autoptr(Story) late =
      run_story((RunSpec){"assorted.cu", .n = 8, .block = "4", .entry = "late_overrun"});
  for (int step = 0; step < 2; step++) {
    g_autoptr(Layout) layout = hiding_after(late, step);
    g_assert_cmpint(layout->columns, ==, step ? 8 : 4);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/secrets/step", test_no_red_before_its_step);
  g_test_add_func("/secrets/thread", test_no_red_before_its_thread);
  g_test_add_func("/secrets/strip", test_strip_waits_for_each_thread);
  g_test_add_func("/secrets/room", test_no_room_before_its_step);
  int status = g_test_run();
  runs_finish();
  return status;
}
