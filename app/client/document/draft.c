/* A draft is two files in the drafts folder: NAME, replaced at each write, and NAME.lock. A crash
 * may also leave half of a write, as NAME.XXXXXX. */
#include "document/draft.h"

#include "base/error.h"
#include "base/file.h"
#include "document/history.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct Draft {
  char *path, *lock_path;
  int lock; /* a descriptor, or -1 */
};

static Draft *draft_named(const char *name)
{
  g_autofree char *folder = history_path("drafts");
  Draft *draft = g_new0(Draft, 1);
  draft->path = g_build_filename(folder, name, NULL);
  draft->lock_path = g_strconcat(draft->path, ".lock", NULL);
  draft->lock = -1;
  return draft;
}

static bool take_lock(Draft *draft)
{
  if (draft->lock < 0)
    draft->lock = open(draft->lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  return draft->lock >= 0 && flock(draft->lock, LOCK_EX | LOCK_NB) == 0;
}

Draft *draft_new(void)
{
  g_autofree char *name = g_uuid_string_random();
  return draft_named(name);
}

void draft_free(Draft *draft)
{
  if (draft->lock >= 0)
    close(draft->lock);
  g_free(draft->path);
  g_free(draft->lock_path);
  g_free(draft);
}

bool draft_write(Draft *draft, const Setup *setup, const char *path, GError **error)
{
  g_autofree char *folder = history_path("drafts");
  if (g_mkdir_with_parents(folder, 0700) != 0 || !take_lock(draft))
    return error_refuse(error, "Cannot write in %s: %s.", folder, g_strerror(errno));
  g_autofree char *text = history_encode(setup, path);
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
  g_autofree char *cause = file_replace(draft->path, bytes);
  return !cause || error_refuse(error, "Cannot write in %s: %s.", folder, cause);
}

void draft_discard(Draft *draft)
{
  if (draft->lock < 0)
    return;
  unlink(draft->path);
  unlink(draft->lock_path);
  close(draft->lock);
  draft->lock = -1;
}

/* The draft that a file in the folder is part of, locked; NULL if its program is still running. */
static Draft *take_over(const char *file)
{
  g_autofree char *name = g_strndup(file, strcspn(file, "."));
  g_autoptr(Draft) draft = draft_named(name);
  return g_uuid_string_is_valid(name) && take_lock(draft) ? g_steal_pointer(&draft) : NULL;
}

static void clear_litter(const char *folder)
{
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *file = NULL; files && (file = g_dir_read_name(files));) {
    g_autoptr(Draft) draft = take_over(file);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    if (draft && !g_str_equal(path, draft->path) && !g_str_equal(path, draft->lock_path))
      unlink(path);
    if (draft && !g_file_test(draft->path, G_FILE_TEST_EXISTS))
      draft_discard(draft);
  }
}

Draft *draft_find_abandoned(Setup **setup, char **path)
{
  g_autofree char *folder = history_path("drafts");
  clear_litter(folder);
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *file = NULL; files && (file = g_dir_read_name(files));) {
    g_autoptr(Draft) draft = take_over(file);
    g_autofree char *text = NULL;
    if (draft && g_file_get_contents(draft->path, &text, NULL, NULL) &&
        (*setup = history_decode(text, path)))
      return g_steal_pointer(&draft);
  }
  return NULL;
}
