/* A draft is two files in the drafts folder: NAME, replaced at each write, and NAME.lock. */
#include "document/draft.h"

#include "base/error.h"
#include "document/history.h"

#include <errno.h>
#include <fcntl.h>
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
  if (g_mkdir_with_parents(folder, 0700) != 0 || !take_lock(draft)) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, "Cannot write in %s: %s.", folder,
                g_strerror(errno));
    return false;
  }
  g_autofree char *text = history_encode(setup, path);
  return g_file_set_contents_full(draft->path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                  error);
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

Draft *draft_find_abandoned(Setup **setup, char **path)
{
  g_autofree char *folder = history_path("drafts");
  g_autoptr(GDir) drafts = g_dir_open(folder, 0, NULL);
  for (const char *name = NULL; drafts && (name = g_dir_read_name(drafts));) {
    g_autoptr(Draft) draft = draft_named(name);
    g_autofree char *text = NULL;
    if (g_uuid_string_is_valid(name) && take_lock(draft) &&
        g_file_get_contents(draft->path, &text, NULL, NULL) &&
        (*setup = history_decode(text, path)))
      return g_steal_pointer(&draft);
  }
  return NULL;
}
