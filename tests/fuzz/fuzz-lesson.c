/* Any bytes as a lesson. It opens with whole pages, or each mistake names a line of it.
 */
#include "fuzz.h"

#include "teach/key-lines.h"
#include "teach/lesson.h"

#include <stdlib.h>

#define NAME "mine.ini"

/* The fuzzer is to open no files but the kernels in the folder that it was given. */
static bool leaves_its_folder(const char *text)
{
  g_autoptr(GArray) keys = key_lines_split(text, (const char *[]){NULL});
  for (unsigned i = 0; i < keys->len; i++) {
    const KeyLine *key = &g_array_index(keys, KeyLine, i);
    if (g_strcmp0(key->name, "file") == 0 && strchr(key->value->str, '/'))
      return true;
  }
  return false;
}

static void check_mistakes(const char *message, unsigned line_count)
{
  g_assert_true(g_str_has_prefix(message, NAME ":"));
  char *end = NULL;
  unsigned long line = strtoul(message + strlen(NAME ":"), &end, 10);
  g_assert_true(line >= 1 && line <= line_count);
  g_assert_true(g_str_has_prefix(end, ": error: "));
}

static void check_page(const Page *page)
{
  g_assert_true(setup_check_n(page->setup->data.n, NULL));
  g_assert_true(page->setup->source.file && page->setup->source.text);
  g_assert_cmpint(page->setup->permission, ==, HOST_FORBIDDEN);
  assert_utf8(page->setup->source.text);
  assert_utf8(page->text);
  g_assert_true(*page->text && page->step >= 0 && page->thread >= NONE);
  g_assert_true(page->view.launch >= NONE && page->view.block >= NONE);
  g_assert_true(!page->after || page->ask != ASK_NOTHING);
  g_assert_cmpint(page->cells.count, <=, QUESTION_MAX_BLANKS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  g_autofree char *text = text_decode((const char *)data, size);
  if (!text || leaves_its_folder(text))
    return 0;
  g_autofree char *kernels = g_canonicalize_filename("kernels", g_getenv("G_TEST_SRCDIR"));
  g_autoptr(GError) error = NULL;
  g_autoptr(Lesson) lesson = lesson_parse(text, NAME, kernels, &error);
  assert_read_or_refused(lesson, error);
  if (!lesson) {
    check_mistakes(error->message, text_line_at(text, strlen(text)));
    return 0;
  }
  assert_utf8(lesson->title);
  assert_utf8(lesson->goal);
  g_assert_true(lesson->pages->len >= 1 && lesson->pages->len <= LESSON_MAX_PAGES);
  for (unsigned i = 0; i < lesson->pages->len; i++)
    check_page(lesson_page(lesson, i));
  return 0;
}
