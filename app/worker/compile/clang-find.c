/* Finds what a compile needs on this machine: the clang that matches our LLVM, and the prelude. */
#include "compile/clang.h"

#include "base/error.h"

#include <llvm/Config/llvm-config.h>

#define CLANG_VERSION G_STRINGIFY(LLVM_VERSION_MAJOR)

static char *search_for_prelude(void)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : ".");
  /* In the build folder, beside a test in it, and installed. */
  const char *places[] = {"resources/prelude", "../../../resources/prelude", LIBEXEC_TO_PRELUDE};
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
    g_autofree char *place = g_canonicalize_filename(places[i], folder);
    g_autofree char *header = g_build_filename(place, "upsweep-prelude.h", NULL);
    if (g_file_test(header, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&place);
  }
  return NULL;
}

/* The two sides of a program are compiled by two threads at once. */
G_LOCK_DEFINE_STATIC(found);

const char *clang_prelude_directory(void)
{
  static char *directory;
  G_LOCK(found);
  if (!directory)
    directory = search_for_prelude();
  const char *result = directory;
  G_UNLOCK(found);
  return result;
}

static bool says_our_version(const char *clang)
{
  g_autofree char *version = NULL;
  return g_spawn_sync(NULL, (char *[]){(char *)clang, "-dumpversion", NULL}, NULL,
                      G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &version, NULL, NULL, NULL) &&
         g_str_has_prefix(version, CLANG_VERSION ".");
}

static char *check_chosen(const char *chosen, GError **error)
{
  g_autofree char *path = g_find_program_in_path(chosen);
  if (path && says_our_version(path))
    return g_steal_pointer(&path);
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_TOOL,
              "Upsweep needs clang-" CLANG_VERSION " to compile kernels, and UPSWEEP_CLANG names "
              "%s, which %s.",
              chosen, path ? "is not that version" : "can't be found");
  return NULL;
}

/* A program name with the version in it is not checked, which saves starting clang when all is
 * cached. */
static char *search_for_clang(GError **error)
{
  char *versioned = g_find_program_in_path("clang-" CLANG_VERSION);
  if (versioned)
    return versioned;
  const char *others[] = {CLANG_OF_BUILD, "clang"};
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
    g_autofree char *path = g_find_program_in_path(others[i]);
    if (path && says_our_version(path))
      return g_steal_pointer(&path);
  }
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_TOOL,
                      "Upsweep needs clang-" CLANG_VERSION
                      " to compile kernels, and can't find it: "
                      "install the package clang-" CLANG_VERSION ".");
  return NULL;
}

/* Bitcode is only sure to be read by the LLVM that wrote it, so the versions must match. */
char *clang_find(GError **error)
{
  static char *path;
  const char *chosen = g_getenv("UPSWEEP_CLANG");
  G_LOCK(found);
  if (!path)
    path = chosen ? check_chosen(chosen, error) : search_for_clang(error);
  char *result = g_strdup(path);
  G_UNLOCK(found);
  return result;
}
