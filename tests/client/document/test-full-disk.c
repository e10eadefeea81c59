/* Saving to a disk that is really full, or really read-only: a small tmpfs that only we can see. */
#include "document/draft.h"
#include "document/history.h"
#include "setup/saved-setup.h"
#include "support/expect.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <unistd.h>

enum { DISK_BYTES = 16384 };

typedef bool Saver(const char *path, const Setup *setup, GError **error);

static bool can_mount;

static bool write_map(const char *path, const char *text)
{
  FILE *file = fopen(path, "we");
  return file && (fputs(text, file) >= 0) + (fclose(file) == 0) == 2;
}

static bool take_own_mounts(void)
{
  g_autofree char *user = g_strdup_printf("0 %u 1", getuid());
  g_autofree char *group = g_strdup_printf("0 %u 1", getgid());
  return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_map("/proc/self/setgroups", "deny") &&
         write_map("/proc/self/uid_map", user) && write_map("/proc/self/gid_map", group);
}

static bool mount_disk(const char *folder)
{
  g_mkdir_with_parents(folder, 0700);
  g_autofree char *size = g_strdup_printf("size=%d", DISK_BYTES);
  if (can_mount && mount("small", folder, "tmpfs", 0, size) == 0)
    return true;
  g_test_skip("a small disk cannot be mounted here");
  return false;
}

static int count_files(const char *folder)
{
  int count = 0;
  for (g_autoptr(GDir) files = g_dir_open(folder, 0, NULL); g_dir_read_name(files);)
    count++;
  return count;
}

static void assert_refused(Saver *save, const char *path, const Setup *setup, const char *cause)
{
  g_autoptr(GError) error = NULL;
  g_assert_false(save(path, setup, &error));
  g_autofree char *expected = g_strdup_printf("Cannot save %s: %s.", path, cause);
  g_assert_cmpstr(error->message, ==, expected);
}

static void try_saver(Saver *save)
{
  const char *folder = g_get_user_data_dir();
  if (!mount_disk(folder))
    return;
  g_autofree char *old = g_build_filename(folder, "old", NULL);
  g_autofree char *new = g_build_filename(folder, "new", NULL);
  g_autofree char *large = g_strnfill(DISK_BYTES, 'x');
  Setup setup = {.source.file = "a.cu", .source.text = "kept", .data.n = 8};
  g_assert_true(save(old, &setup, NULL));

  setup.source.text = large;
  assert_refused(save, old, &setup, "No space left on device");
  assert_refused(save, new, &setup, "No space left on device");
  setup.source.text = "small";
  g_assert_no_errno(mount(NULL, folder, NULL, MS_REMOUNT | MS_RDONLY, NULL));
  assert_refused(save, old, &setup, "Read-only file system");
  assert_refused(save, new, &setup, "Read-only file system");

  g_autoptr(Setup) opened = setup_open(old, NULL);
  g_assert_cmpstr(opened->source.text, ==, "kept");
  g_assert_cmpint(count_files(folder), ==, 1);
  g_assert_no_errno(umount(folder));
}

static bool save_document(const char *path, const Setup *setup, GError **error)
{
  g_autoptr(Document) document = document_new_unsaved(NULL);
  bool saved = document_save(document, path, setup->source.text, error);
  g_assert_cmpstr(document->saved, ==, saved ? setup->source.text : "");
  return saved;
}

static void test_document(void)
{
  try_saver(save_document);
}

static void test_saved_setup(void)
{
  try_saver(saved_setup_write);
}

static void test_the_last_draft_survives(void)
{
  g_autofree char *folder = history_path("drafts");
  if (!mount_disk(folder))
    return;
  g_autofree char *large = g_strnfill(DISK_BYTES, 'x');
  g_autoptr(GError) error = NULL;
  Draft *draft = draft_new();
  g_assert_true(
      draft_write(draft, &(Setup){.source.file = "a.cu", .source.text = "kept"}, NULL, NULL));
  g_assert_false(
      draft_write(draft, &(Setup){.source.file = "a.cu", .source.text = large}, NULL, &error));
  assert_error_says(error, UPSWEEP_ERROR_SETUP, "drafts: No space left on device.");
  g_assert_cmpint(count_files(folder), ==, 2);
  draft_free(draft);

  g_autoptr(Setup) setup = NULL;
  draft_free(draft_find_abandoned(&setup, &(char *){NULL}));
  g_assert_cmpstr(setup->source.text, ==, "kept");
  g_assert_no_errno(umount(folder));
}

int main(int argc, char **argv)
{
  can_mount = take_own_mounts();
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/full-disk/document", test_document);
  g_test_add_func("/full-disk/saved-setup", test_saved_setup);
  g_test_add_func("/full-disk/draft", test_the_last_draft_survives);
  return g_test_run();
}
