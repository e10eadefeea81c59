/* Searches the usual include folders, and writes forwarding headers in the cache. */
#include "guess/missing-header.h"

#include "compile/clang.h"

#include <string.h>

enum { MAX_FOLDERS_UP = 3 };

static void add_include_directory(Setup *setup, const char *folder)
{
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  if (setup->source.include_directories)
    g_strv_builder_addv(folders, (const char **)setup->source.include_directories);
  g_strv_builder_add(folders, folder);
  g_strfreev(setup->source.include_directories);
  setup->source.include_directories = g_strv_builder_end(folders);
}

static bool holds(const char *folder, const char *name, GFileTest test)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_test(path, test);
}

/* The search ends at a repository's top, and below folders that hold unrelated things. */
static char *find_nearby(const char *directory, const char *header)
{
  static const char *const usual[] = {".",      "include", "inc",   "headers",    "src",
                                      "common", "Common",  "utils", "common/inc", "common/include"};
  g_autofree char *level = g_canonicalize_filename(directory, NULL);
  for (int up = 0; up <= MAX_FOLDERS_UP; up++) {
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
      g_autofree char *folder = g_canonicalize_filename(usual[i], level);
      if (holds(folder, header, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&folder);
    }
    char *parent = g_path_get_dirname(level);
    bool is_top = holds(level, ".git", G_FILE_TEST_EXISTS) || g_str_equal(parent, "/") ||
                  g_str_has_prefix(g_get_home_dir(), parent) ||
                  g_str_equal(parent, g_get_tmp_dir());
    g_free(level);
    level = parent;
    if (is_top)
      break;
  }
  return NULL;
}

/* Each has a folder of its own, so that it stands in only where it is asked for. */
static bool write_header(Setup *setup, const char *name, const char *contents)
{
  g_autofree char *both = g_strconcat(name, "\n", contents, NULL);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, both, -1);
  g_autofree char *own = g_build_filename(g_get_user_cache_dir(), "upsweep-empty", hash, NULL);
  g_autofree char *folder = g_build_filename(own, "for", "names", "that", "climb", NULL);
  g_autofree char *path = g_canonicalize_filename(name, folder);
  g_autofree char *parent = g_path_get_dirname(path);
  if (!g_str_has_prefix(parent, own) || g_mkdir_with_parents(folder, 0700) ||
      g_mkdir_with_parents(parent, 0700))
    return false;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
      !g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
    return false;
  add_include_directory(setup, folder);
  return true;
}

/* "../include/wb.h" is still a header that we have a stand-in for. */
static char *our_header_for(const char *header)
{
  if (g_str_has_prefix(header, "thrust/"))
    return g_strdup("upsweep-thrust.h");
  g_autofree char *base = g_path_get_basename(header);
  bool is_ours = g_str_has_suffix(base, ".h") &&
                 holds(clang_prelude_directory(), base, G_FILE_TEST_IS_REGULAR);
  return is_ours ? g_steal_pointer(&base) : NULL;
}

Supplied stand_in_supply(Setup *setup, const char *header, GString *note)
{
  if (g_path_is_absolute(header))
    return SUPPLIED_NOT;
  g_autofree char *ours = our_header_for(header);
  g_autofree char *nearby =
      setup->source.directory && !ours ? find_nearby(setup->source.directory, header) : NULL;
  if (nearby) {
    add_include_directory(setup, nearby);
    g_string_append_printf(note, "the header %s is taken from %s", header, nearby);
    return SUPPLIED_NEARBY;
  }
  g_autofree char *contents = ours ? g_strdup_printf("#include <%s>\n", ours) : g_strdup("");
  if (!write_header(setup, header, contents))
    return SUPPLIED_NOT;
  g_string_append_printf(note, "the header %s is missing, and %s", header,
                         ours ? "our stand-in is used" : "is taken as empty");
  return ours ? SUPPLIED_OURS : SUPPLIED_EMPTY;
}

bool stand_in_is_to_blame(const char *complaint)
{
  return g_regex_match_simple(
      "in (namespace )?'(thrust|cub|cuda|cooperative_groups|cudaDeviceProp)\\b|"
      "for call to '(thrust|cub)::|"
      "(identifier|type name|template named) '(cuda(DevAttr|Graph|Tex|Surf|Occupancy|MemPool|Func|"
      "Stream(Begin|End|Attr)|Channel|Array|Bind|Launch[A-Z])|cu(rand|blas)|nvtx|texture'|_*half)|"
      "cannot jump from this goto|'\\w+_s'",
      complaint, G_REGEX_RAW, 0);
}
