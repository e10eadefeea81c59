/* Where a header that clang can't find is taken from. */
#include "fixtures.h"
#include "guess/missing-header.h"

#include <glib/gstdio.h>

static char *place(const char *path)
{
  return g_build_filename(g_get_user_data_dir(), "a/b", path, NULL);
}

static void make_file(const char *path)
{
  g_autofree char *full = place(path);
  g_autofree char *folder = g_path_get_dirname(full);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents(full, "", 0, NULL));
}

/* Whatever is supplied must then be found by its name. */
static NoteKind supply(const char *folder, const char *header)
{
  g_auto(Source) source = {.directory = place(folder)};
  g_auto(Note) note = missing_header_supply(&source, header);
  if (note.kind != NOTE_NONE) {
    g_autofree char *path = g_build_filename(source.include_directories[0], header, NULL);
    g_assert_true(g_file_test(path, G_FILE_TEST_IS_REGULAR));
  }
  return note.kind;
}

static void test_usual_folders(void)
{
  GStrv folders =
      fixture_words(". include inc headers src common Common utils common/inc common/include");
  for (int i = 0; folders[i]; i++) {
    g_autofree char *header = g_strdup_printf("%d.h", i);
    g_autofree char *path = g_build_filename("project", folders[i], header, NULL);
    make_file(path);
    g_assert_cmpint(supply("project/lab", header), ==, NOTE_HEADER_NEARBY);
  }
}

static void test_the_search_ends(void)
{
  make_file("top.h");
  g_assert_cmpint(supply("1/2/3", "top.h"), ==, NOTE_HEADER_NEARBY);
  g_assert_cmpint(supply("1/2/3/4", "top.h"), ==, NOTE_HEADER_EMPTY);
  make_file("1/.git");
  g_assert_cmpint(supply("1/2", "top.h"), ==, NOTE_HEADER_EMPTY);
}

static void test_the_home_folder_is_not_searched(void)
{
  g_autofree char *header = g_build_filename(g_get_home_dir(), "mine.h", NULL);
  g_mkdir_with_parents(g_get_home_dir(), 0700);
  g_assert_true(g_file_set_contents(header, "", 0, NULL));
  g_auto(Source) source = {.directory = g_build_filename(g_get_home_dir(), "lab", NULL)};
  g_auto(Note) note = missing_header_supply(&source, "mine.h");
  g_assert_cmpint(note.kind, ==, NOTE_HEADER_EMPTY);
}

static void test_the_temporary_folder_is_not_searched(void)
{
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("XXXXXX.h", &path, NULL), NULL);
  g_autofree char *header = g_path_get_basename(path);
  g_auto(Source) source = {.directory = g_build_filename(g_get_tmp_dir(), "lab", NULL)};
  g_auto(Note) note = missing_header_supply(&source, header);
  g_remove(path);
  g_assert_cmpint(note.kind, ==, NOTE_HEADER_EMPTY);
}

static void test_the_root_folder_is_not_searched(void)
{
  g_auto(Source) source = {.directory = g_strdup("/no-such-folder")};
  g_auto(Note) note = missing_header_supply(&source, "usr/include/stdio.h");
  g_assert_cmpint(note.kind, !=, NOTE_HEADER_NEARBY);
}

static void test_a_pasted_source_keeps_its_folders(void)
{
  g_auto(Source) source = {.include_directories = g_strdupv(fixture_words("mine"))};
  g_auto(Note) note = missing_header_supply(&source, "absent.h");
  g_assert_cmpint(note.kind, ==, NOTE_HEADER_EMPTY);
  g_assert_cmpstr(source.include_directories[0], ==, "mine");
}

static void test_stand_ins(void)
{
  make_file("include/wb.h");
  g_assert_cmpint(supply(".", "wb.h"), ==, NOTE_HEADER_STAND_IN);
  g_assert_cmpint(supply(".", "../../lib/helper_cuda.h"), ==, NOTE_HEADER_STAND_IN);
  g_assert_cmpint(supply(".", "thrust/unique.h"), ==, NOTE_HEADER_STAND_IN);
  g_assert_cmpint(supply(".", "lib/cuda"), ==, NOTE_HEADER_EMPTY);
  make_file("absolute.h");
  g_assert_cmpint(supply(".", "/absolute.h"), ==, NOTE_NONE);
  g_assert_cmpint(supply(".", "../../../../../../too-far.h"), ==, NOTE_NONE);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/headers/usual-folders", test_usual_folders);
  g_test_add_func("/headers/the-search-ends", test_the_search_ends);
  g_test_add_func("/headers/the-home-folder-is-not-searched", test_the_home_folder_is_not_searched);
  g_test_add_func("/headers/the-temporary-folder-is-not-searched",
                  test_the_temporary_folder_is_not_searched);
  g_test_add_func("/headers/a-pasted-source-keeps-its-folders",
                  test_a_pasted_source_keeps_its_folders);
  g_test_add_func("/headers/the-root-folder-is-not-searched", test_the_root_folder_is_not_searched);
  g_test_add_func("/headers/stand-ins", test_stand_ins);
  return g_test_run();
}
