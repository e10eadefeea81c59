/* Links instrumented host code with the stub runtime, and with the sources that go with its
 * headers if it needs them. */
#include "host/host-code.h"

#include "base/error.h"
#include "compile/cache.h"
#include "compile/clang.h"
#include "host/instrument.h"
#include "host/workshop.h"
#include "setup/text-file.h"

#include <llvm-c/BitWriter.h>
#include <string.h>

typedef struct {
  Workshop *workshop;
  GPtrArray *command;
} Linker;

static bool add_module(Linker *linker, LLVMModuleRef module, GError **error)
{
  char *name = g_strdup_printf("%u.bc", linker->command->len);
  g_ptr_array_add(linker->command, name);
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
  bool ok = workshop_put(linker->workshop, name, LLVMGetBufferStart(bitcode),
                         LLVMGetBufferSize(bitcode), error);
  LLVMDisposeMemoryBuffer(bitcode);
  return ok;
}

/* common.cu for common.h; NULL if there is none. */
static char *source_for(const char *header)
{
  static const char *const endings[] = {".cu", ".cpp", ".cc", ".c"};
  const char *dot = strrchr(header, '.');
  for (size_t i = 0; dot && dot[1] != '\0' && i < G_N_ELEMENTS(endings); i++) {
    g_autofree char *path = g_strdup_printf("%.*s%s", (int)(dot - header), header, endings[i]);
    if (!g_str_equal(dot, endings[i]) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
  }
  return NULL;
}

static bool add_sibling(Linker *linker, const Setup *setup, const char *path, GError **error)
{
  g_autoptr(Setup) sibling = setup_copy(setup);
  g_free(sibling->source);
  sibling->source = text_file_read(path, SETUP_MAX_SOURCE_BYTES, error);
  g_free(sibling->directory);
  sibling->directory = g_path_get_dirname(path);
  setup_set(&sibling->file, path);
  if (!sibling->source)
    return false;
  g_autoptr(HostCode) code = host_code_compile(sibling);
  if (code->error) {
    g_propagate_error(error, g_steal_pointer(&code->error));
    return false;
  }
  instrument_module(code->module, false);
  return add_module(linker, code->module, error);
}

static bool add_siblings(Linker *linker, HostCode *code, const Setup *setup, GError **error)
{
  g_autofree char *own_name = g_path_get_basename(setup->file);
  g_autofree char *own = g_canonicalize_filename(own_name, setup->directory);
  for (unsigned i = 0, count = code->headers->len; i < count; i++) {
    g_autofree char *found = source_for(g_ptr_array_index(code->headers, i));
    g_autofree char *path = found ? g_canonicalize_filename(found, NULL) : NULL;
    if (!path || g_str_equal(path, own) ||
        g_ptr_array_find_with_equal_func(code->headers, path, g_str_equal, NULL))
      continue;
    g_ptr_array_add(code->headers, g_strdup(path));
    if (!add_sibling(linker, setup, path, error))
      return false;
  }
  return true;
}

/* The functions that the linker missed, as "a, b"; NULL if it failed for some other reason. */
static char *missing_functions(const GError *failure)
{
  g_autoptr(GRegex) complaint = g_regex_new("undefined reference to `(.*)'", 0, 0, NULL);
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(complaint, failure->message, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      g_ptr_array_add(names, g_steal_pointer(&name));
  }
  return names->len ? g_strjoinv(", ", (GStrv)names->pdata) : NULL;
}

/* Returns what is missing, if that is why it failed. */
static char *try_link(Linker *linker, HostCode *code)
{
  g_clear_error(&code->error);
  code->executable =
      workshop_build(linker->workshop, (const char *const *)linker->command->pdata, &code->error);
  return code->error ? missing_functions(code->error) : NULL;
}

static void link_in(Linker *linker, HostCode *code, const Setup *setup)
{
  if (!workshop_put_resource(linker->workshop, "stub.o", &code->error) ||
      !workshop_put_resource(linker->workshop, "extents.o", &code->error) ||
      !add_module(linker, code->module, &code->error))
    return;
  g_autofree char *missing = try_link(linker, code);
  if (!missing)
    return;
  g_clear_error(&code->error);
  if (!add_siblings(linker, code, setup, &code->error))
    return;
  g_autofree char *still_missing = try_link(linker, code);
  if (!still_missing)
    return;
  g_clear_error(&code->error);
  g_set_error(&code->error, UPSWEEP_ERROR, UPSWEEP_ERROR_UNSUPPORTED,
              "%s uses %s, which neither it nor a source file named after one of its headers "
              "defines.",
              setup->file, still_missing);
}

static void link_entry(HostCode *code, const HostEntry *entry, const Setup *setup)
{
  /* Functions that the entry can't reach are dropped, along with whatever they lack. */
  static const char *const options[] = {"--driver-mode=g++",
                                        "-w",
                                        "-fPIC",
                                        "-ffunction-sections",
                                        "-fdata-sections",
                                        "-Wl,--gc-sections",
                                        "-pthread",
                                        "-o",
                                        WORKSHOP_PRODUCT,
                                        "stub.o",
                                        "extents.o",
                                        "-Wl,--as-needed"};
  char *clang = clang_find(&code->error);
  g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  g_ptr_array_add(command, clang);
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
    g_ptr_array_add(command, g_strdup(options[i]));
  g_autoptr(Workshop) workshop = clang ? workshop_new(&code->error) : NULL;
  if (!workshop)
    return;
  instrument_entry(code->module, entry->function);
  instrument_module(code->module, true);
  link_in(&(Linker){workshop, command}, code, setup);
}

static void link_through_cache(HostCode *code, const HostEntry *entry, const Setup *setup)
{
  g_autoptr(GChecksum) key = cache_key_new();
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(code->module);
  cache_key_add(key, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
  LLVMDisposeMemoryBuffer(bitcode);
  cache_key_add(key, entry->name, strlen(entry->name));
  g_autoptr(GBytes) kept = cache_find(key, NULL);
  if (kept) {
    code->executable = workshop_hold(kept, &code->error);
    return;
  }
  unsigned sources = code->headers->len;
  link_entry(code, entry, setup);
  /* The key doesn't cover the other sources that a link may take in. */
  if (code->error || code->headers->len != sources)
    return;
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(code->executable, FALSE, NULL);
  g_autoptr(GBytes) product = file ? g_mapped_file_get_bytes(file) : NULL;
  if (product)
    cache_keep(key, NULL, product);
}

bool host_code_link(HostCode *code, const HostEntry *entry, const Setup *setup, GError **error)
{
  if (!code->error && code->executable == NONE)
    link_through_cache(code, entry, setup);
  if (code->error)
    g_propagate_error(error, g_error_copy(code->error));
  return !code->error;
}
