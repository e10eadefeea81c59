/* Saving a source, noticing another editor, drafts, and what the window remembers. */
#include "document/draft.h"
#include "document/history.h"
#include "support/expect.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  const char *data;
  size_t size;
} Bytes;
#define BYTES(literal) ((Bytes){literal, sizeof(literal) - 1})

static char *make_file(const char *name, Bytes bytes)
{
  g_mkdir_with_parents(g_get_user_data_dir(), 0700);
  char *path = g_build_filename(g_get_user_data_dir(), name, NULL);
  g_assert_true(g_file_set_contents(path, bytes.data, (gssize)bytes.size, NULL));
  return path;
}

static Document *open_document(const char *path)
{
  g_autoptr(Setup) setup = setup_open(path, NULL);
  return document_new(setup);
}

static void assert_holds(const char *path, Bytes expected)
{
  g_autofree char *found = NULL;
  size_t size = 0;
  g_assert_true(g_file_get_contents(path, &found, &size, NULL));
  g_assert_cmpmem(found, size, expected.data, expected.size);
}

static void test_saving_keeps_the_format(void)
{
  const struct {
    Bytes before;
    const char *text;
    Bytes after; /* with "x\n" added */
  } cases[] = {
      {BYTES("é"), "é", BYTES("éx\n")},
      {BYTES("\xef\xbb\xbfq\r\n"), "q\n", BYTES("\xef\xbb\xbfq\r\nx\r\n")},
      {BYTES("q\r"), "q\n", BYTES("q\rx\r")},
      {BYTES("\r\n\n\r\n"), "\n\n\n", BYTES("\r\n\r\n\r\nx\r\n")},
      {BYTES("\xff\xfeq\0\r\0\n\0"), "q\n", BYTES("\xff\xfeq\0\r\0\n\0x\0\r\0\n\0")},
      {BYTES("\0q"), "q", BYTES("\0q\0x\0\n")},
      {BYTES("\xe9t\xe9"), "été", BYTES("\xe9t\xe9x\n")},
      {BYTES("\xa0\xa0\xa0\xa0"), "\u00a0\u00a0\u00a0\u00a0", BYTES("\xa0\xa0\xa0\xa0x\n")},
      {BYTES("//\xc7\xb0\xd7\xba\xba\xcd\r\n"), "//前缀和\n",
       BYTES("//\xc7\xb0\xd7\xba\xba\xcd\r\nx\r\n")},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = make_file("à b.cu", cases[i].before);
    g_autoptr(Document) document = open_document(path);
    g_assert_cmpstr(document->saved, ==, cases[i].text);
    g_autofree char *edited = g_strconcat(document->saved, "x\n", NULL);
    g_assert_true(document_save(document, document->path, edited, NULL));
    assert_holds(path, cases[i].after);
  }
}

static void test_saving_keeps_link_and_mode(void)
{
  g_autofree char *path = make_file("a.cu", BYTES("old"));
  g_autofree char *link = g_strconcat(path, ".link", NULL);
  g_assert_no_errno(chmod(path, 0660));
  g_assert_no_errno(symlink(path, link));
  g_autoptr(Document) document = open_document(link);
  g_assert_true(document_save(document, link, "new", NULL));
  assert_holds(path, BYTES("new"));
  struct stat status;
  g_assert_no_errno(stat(path, &status));
  g_assert_cmpint(status.st_mode & 0777, ==, 0660);
}

static void test_a_failed_save_changes_nothing(void)
{
  g_autofree char *path = make_file("a.cu", BYTES("\xe9"));
  g_autoptr(Document) document = open_document(path);
  g_autoptr(GError) error = NULL;
  g_assert_false(document_save(document, path, "é\n前", &error));
  g_assert_true(g_str_has_prefix(error->message, "Line 2 has \"前\""));
  g_clear_error(&error);

  g_autofree char *nowhere = g_strconcat(path, ".gone/a.cu", NULL);
  g_assert_false(document_save(document, nowhere, "new", &error));
  assert_error_says(error, UPSWEEP_ERROR_SETUP, "a.cu: No such file or directory.");
  g_clear_error(&error);

  g_assert_no_errno(chmod(path, 0444));
  g_assert_false(document_save(document, path, "new", &error));
  assert_error_says(error, UPSWEEP_ERROR_SETUP, "The file is read-only");
  assert_holds(path, BYTES("\xe9"));
  g_assert_cmpstr(document->path, ==, path);
  g_assert_cmpstr(document->saved, ==, "é");
}

static void test_outside_change(void)
{
  g_autofree char *path = make_file("a.cu", BYTES("old"));
  g_autoptr(Setup) setup = setup_open(path, NULL);
  g_autoptr(Document) document = document_new(setup);
  g_assert_null(document_outside_text(document));
  g_free(make_file("a.cu", BYTES("new\r\n")));
  g_autofree char *outside = document_outside_text(document);
  g_assert_cmpstr(outside, ==, "new\n");
  g_assert_true(document_reload(document, NULL));
  g_assert_null(document_outside_text(document));
  g_assert_cmpstr(document->format.line_end, ==, "\r\n");

  /* As when a saved setup names a file that lies beside it. */
  g_autoptr(Document) namesake = document_new(setup);
  g_assert_null(namesake->path);
}

static void test_drafts(void)
{
  Setup typed = {
      .source.file = "a.cu", .source.text = "unsaved", .data.n = 6, .permission = HOST_UNSANDBOXED};
  g_autoptr(Setup) setup = NULL;
  g_autofree char *path = NULL;
  Draft *draft = draft_new();
  g_assert_true(draft_write(draft, &typed, "/caf\xe9/a.cu", NULL));
  g_assert_null(draft_find_abandoned(&setup, &path));
  draft_free(draft);

  draft = draft_find_abandoned(&setup, &path);
  g_assert_cmpstr(setup->source.text, ==, "unsaved");
  g_assert_cmpint(setup->permission, ==, HOST_FORBIDDEN);
  g_assert_cmpstr(path, ==, "/caf\xe9/a.cu");
  draft_discard(draft);
  draft_free(draft);
  g_assert_null(draft_find_abandoned(&setup, &path));
}

static void test_half_written_drafts_are_cleared(void)
{
  g_autofree char *folder = history_path("drafts");
  g_autofree char *name = g_uuid_string_random();
  g_autofree char *lock = g_strdup_printf("%s/%s.lock", folder, name);
  g_autofree char *half = g_strdup_printf("%s/%s.A1B2C3", folder, name);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents(lock, "", 0, NULL));
  g_assert_true(g_file_set_contents(half, "[setup]\nfi", -1, NULL));
  g_assert_null(draft_find_abandoned(&(Setup *){NULL}, &(char *){NULL}));
  g_assert_no_errno(rmdir(folder));
}

static void test_last_setup(void)
{
  g_assert_null(history_setup());
  g_autofree char *path = make_file("a.cu", BYTES("old"));
  g_autoptr(Setup) setup = setup_open(path, NULL);
  g_autoptr(Document) document = document_new(setup);
  setup->data.n = 6;
  setup->permission = HOST_SANDBOXED;
  setup->hardware.device = DEVICE_CUDA;
  history_set_setup(setup, document);

  g_free(make_file("a.cu", BYTES("new")));
  g_autoptr(Setup) restored = history_setup();
  g_assert_cmpstr(restored->source.text, ==, "new");
  g_assert_cmpint(restored->data.n, ==, 6);
  g_assert_cmpint(restored->permission, ==, HOST_FORBIDDEN);
  g_assert_cmpint(restored->hardware.device, ==, DEVICE_AUTO);
  g_assert_no_errno(unlink(path));
  g_assert_null(history_setup());
}

static void test_recent_files(void)
{
  g_autofree char *one = make_file("one é.cu", BYTES(""));
  g_autofree char *two = make_file("two.cu", BYTES(""));
  g_autofree char *gone = make_file("gone.cu", BYTES(""));
  const char *opened[] = {one, two, gone, "blelloch", one};
  for (size_t i = 0; i < G_N_ELEMENTS(opened); i++)
    history_add_recent(opened[i]);
  g_assert_no_errno(unlink(gone));
  g_auto(GStrv) recent = history_recent();
  g_assert_cmpstrv(recent, ((const char *[]){one, two, NULL}));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/document/format", test_saving_keeps_the_format);
  g_test_add_func("/document/link-and-mode", test_saving_keeps_link_and_mode);
  g_test_add_func("/document/failed-save", test_a_failed_save_changes_nothing);
  g_test_add_func("/document/outside-change", test_outside_change);
  g_test_add_func("/document/drafts", test_drafts);
  g_test_add_func("/document/half-written-drafts", test_half_written_drafts_are_cleared);
  g_test_add_func("/document/last-setup", test_last_setup);
  g_test_add_func("/document/recent-files", test_recent_files);
  return g_test_run();
}
