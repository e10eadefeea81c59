/* Runs a linker or nvcc in a temporary folder. */
#include "host/workshop.h"

#include "base/error.h"
#include "host/host-resources.h"

#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_BUILD_SECONDS = 120 };

Workshop *workshop_new(GError **error)
{
  char *folder = g_dir_make_tmp("upsweep-XXXXXX", error);
  return folder ? g_memdup2(&(Workshop){folder}, sizeof(Workshop)) : NULL;
}

void workshop_free(Workshop *workshop)
{
  g_autoptr(GDir) listing = g_dir_open(workshop->folder, 0, NULL);
  for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(workshop->folder, name, NULL);
    g_remove(path);
  }
  g_rmdir(workshop->folder);
  g_free(workshop->folder);
  g_free(workshop);
}

bool workshop_put(Workshop *workshop, const char *name, const void *bytes, size_t size,
                  GError **error)
{
  g_autofree char *path = g_build_filename(workshop->folder, name, NULL);
  return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

bool workshop_put_resource(Workshop *workshop, const char *name, GError **error)
{
  g_autofree char *path = g_strconcat("/upsweep/host/", name, NULL);
  g_autoptr(GBytes) bytes = g_resource_lookup_data(host_get_resource(), path, 0, error);
  return bytes && workshop_put(workshop, name, g_bytes_get_data(bytes, NULL),
                               g_bytes_get_size(bytes), error);
}

static void limit_tool(G_GNUC_UNUSED void *data)
{
  alarm(MAX_BUILD_SECONDS);
}

int workshop_hold(GBytes *product, GError **error)
{
  gsize size = 0;
  const void *bytes = g_bytes_get_data(product, &size);
  int memory = memfd_create(WORKSHOP_PRODUCT, MFD_CLOEXEC);
  if (memory >= 0 && write(memory, bytes, size) == (ssize_t)size)
    return memory;
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT, "Cannot keep the built program: %s.",
              g_strerror(errno));
  if (memory >= 0)
    close(memory);
  return -1;
}

static int take_product(const Workshop *workshop, GError **error)
{
  g_autoptr(GFile) file = g_file_new_build_filename(workshop->folder, WORKSHOP_PRODUCT, NULL);
  g_autoptr(GBytes) product = g_file_load_bytes(file, NULL, NULL, error);
  return product ? workshop_hold(product, error) : -1;
}

int workshop_build(Workshop *workshop, const char *const *command, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_subprocess_launcher_set_cwd(launcher, workshop->folder);
  g_subprocess_launcher_setenv(launcher, "TMPDIR", workshop->folder, TRUE);
  g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
  g_subprocess_launcher_set_child_setup(launcher, limit_tool, NULL, NULL);
  g_autoptr(GSubprocess) tool = g_subprocess_launcher_spawnv(launcher, command, error);
  g_autoptr(GBytes) said = NULL;
  if (!tool || !g_subprocess_communicate(tool, NULL, NULL, &said, NULL, error))
    return -1;
  if (g_subprocess_get_successful(tool))
    return take_product(workshop, error);
  gsize size = 0;
  const char *data = g_bytes_get_data(said, &size);
  g_autofree char *text =
      size ? g_utf8_make_valid(data, (gssize)size)
           : g_strdup_printf("%s failed, or took over %d s.", command[0], MAX_BUILD_SECONDS);
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE, g_strchomp(text));
  return -1;
}
