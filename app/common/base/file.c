/* Writes beside a file, and then renames. */
#include "base/file.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Why a file that is there must be left alone, or NULL. A rename would replace it regardless. */
static const char *why_not_replace(const char *path, const struct stat *status)
{
  if (!S_ISREG(status->st_mode))
    return S_ISDIR(status->st_mode) ? g_strerror(EISDIR) : "Not an ordinary file";
  if (!(status->st_mode & 0222))
    return "The file is read-only";
  return access(path, W_OK) == 0 ? NULL : g_strerror(errno);
}

/* GLib's message is about its temporary file; only the cause at its end is of use. */
static char *cause_of(const GError *failure)
{
  const char *colon = g_strrstr(failure->message, ": ");
  return g_strdup(colon ? colon + 2 : failure->message);
}

char *file_replace(const char *path, GBytes *bytes)
{
  g_autofree char *linked = realpath(path, NULL);
  const char *target = linked ? linked : path;
  struct stat status;
  bool exists = stat(target, &status) == 0;
  const char *refusal = exists ? why_not_replace(target, &status) : NULL;
  if (refusal)
    return g_strdup(refusal);

  int mode = exists ? (int)(status.st_mode & 0777) : 0666;
  g_autoptr(GError) failure = NULL;
  if (!g_file_set_contents_full(
          target, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
          G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, &failure))
    return cause_of(failure);
  if (exists)
    chmod(target, mode); /* the umask may have taken some */
  return NULL;
}
