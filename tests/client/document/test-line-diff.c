/* Which lines count as changed by a fix. */
#include "document/line-diff.h"

#include <stdint.h>

static void assert_changed(const char *before, const char *after, const char *expected)
{
  g_autoptr(GArray) lines = line_diff(before, after);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < lines->len; i++)
    g_string_append_printf(text, "%s%u", i ? " " : "", g_array_index(lines, uint32_t, i));
  g_assert_cmpstr(text->str, ==, expected);
}

static void test_edits(void)
{
  assert_changed("a\nb\n", "a\nb\n", "");
  assert_changed("", "a\n", "1");
  assert_changed("a\n", "", "");
  assert_changed("a\nb\nc\nd\ne\n", "a\nB\nc\nD\ne\n", "2 4");
  assert_changed("a\nb\n", "a\nx\ny\nb\n", "2 3");
}

static void test_a_neighbour_stands_for_a_removal(void)
{
  assert_changed("a\nb\nc\n", "a\nc\n", "2");
  assert_changed("a\nb\n\nc\n", "a\n\nc\n", "1");
  assert_changed("a\nb", "a", "1");
}

static void test_long_texts_that_share_nothing(void)
{
  g_autoptr(GString) before = g_string_new(NULL);
  g_autoptr(GString) after = g_string_new(NULL);
  for (int i = 0; i < 100000; i++) {
    g_string_append(before, "a\n");
    g_string_append(after, "b\n");
  }
  g_autoptr(GArray) lines = line_diff(before->str, after->str);
  g_assert_cmpuint(lines->len, ==, 100000);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/line-diff/edits", test_edits);
  g_test_add_func("/line-diff/removal", test_a_neighbour_stands_for_a_removal);
  g_test_add_func("/line-diff/long", test_long_texts_that_share_nothing);
  return g_test_run();
}
