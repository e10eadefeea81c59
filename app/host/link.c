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
  HostEntry *entry;
  GPtrArray *siblings; /* the paths of the other sources that are taken in */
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

/* common.cu for common.h, beside the header or else beside the source; NULL if there is none. */
static char *source_for(const char *header, const char *directory)
{
  static const char *const endings[] = {".cu", ".cpp", ".cc", ".c"};
  g_autofree char *base = g_path_get_basename(header);
  g_autofree char *full = g_canonicalize_filename(header, NULL);
  g_autofree char *own_folder = g_path_get_dirname(full);
  const char *dot = strrchr(base, '.');
  const char *folders[] = {own_folder, directory};
  for (size_t place = 0; dot && place < G_N_ELEMENTS(folders) && folders[place]; place++)
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
      if (g_str_equal(dot, endings[i])) /* it is included whole */
        return NULL;
      g_autofree char *name = g_strdup_printf("%.*s%s", (int)(dot - base), base, endings[i]);
      g_autofree char *path = g_canonicalize_filename(name, folders[place]);
      if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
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
  for (unsigned i = 0; i < code->included_count; i++) {
    g_autofree char *path = source_for(g_ptr_array_index(code->headers, i), setup->directory);
    unsigned place = 0;
    bool is_known =
        path && g_ptr_array_find_with_equal_func(code->headers, path, g_str_equal, &place);
    if (!path || g_str_equal(path, own) || (is_known && place < code->included_count) ||
        g_ptr_array_find_with_equal_func(linker->siblings, path, g_str_equal, NULL))
      continue;
    g_ptr_array_add(linker->siblings, g_strdup(path));
    if (!is_known)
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
static char *try_link(Linker *linker)
{
  HostEntry *entry = linker->entry;
  g_clear_error(&entry->error);
  entry->executable =
      workshop_build(linker->workshop, (const char *const *)linker->command->pdata, &entry->error);
  return entry->error ? missing_functions(entry->error) : NULL;
}

static void link_in(Linker *linker, HostCode *code, LLVMModuleRef module, const Setup *setup)
{
  HostEntry *entry = linker->entry;
  if (!workshop_put_resource(linker->workshop, "stub.o", &entry->error) ||
      !workshop_put_resource(linker->workshop, "extents.o", &entry->error) ||
      !add_module(linker, module, &entry->error))
    return;
  g_autofree char *missing = try_link(linker);
  if (!missing)
    return;
  g_clear_error(&entry->error);
  if (!add_siblings(linker, code, setup, &entry->error))
    return;
  g_autofree char *still_missing = try_link(linker);
  if (!still_missing)
    return;
  g_clear_error(&entry->error);
  g_set_error(&entry->error, UPSWEEP_ERROR, UPSWEEP_ERROR_UNSUPPORTED,
              "%s uses %s, which neither it nor a source file named after one of its headers "
              "defines.",
              setup->file, still_missing);
}

static LLVMValueRef twin_in(LLVMModuleRef clone, LLVMValueRef function)
{
  return function ? LLVMGetNamedFunction(clone, LLVMGetValueName2(function, &(size_t){0})) : NULL;
}

/* Returns whether it took no other source. */
static bool link_entry(HostCode *code, HostEntry *entry, const Setup *setup)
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
  char *clang = clang_find(&entry->error);
  g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  g_ptr_array_add(command, clang);
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
    g_ptr_array_add(command, g_strdup(options[i]));
  g_autoptr(Workshop) workshop = clang ? workshop_new(&entry->error) : NULL;
  if (!workshop)
    return false;
  LLVMModuleRef module = LLVMCloneModule(code->module);
  instrument_entry(module, twin_in(module, entry->function), twin_in(module, entry->preparer));
  instrument_module(module, true);
  Linker linker = {workshop, command, entry, g_ptr_array_new_with_free_func(g_free)};
  link_in(&linker, code, module, setup);
  LLVMDisposeModule(module);
  bool is_alone = linker.siblings->len == 0;
  g_ptr_array_unref(linker.siblings);
  return is_alone;
}

static void link_through_cache(HostCode *code, HostEntry *entry, const Setup *setup)
{
  g_autoptr(GChecksum) key = cache_key_new();
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(code->module);
  cache_key_add(key, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
  LLVMDisposeMemoryBuffer(bitcode);
  const char *symbol = LLVMGetValueName2(entry->function, &(size_t){0});
  cache_key_add(key, symbol, strlen(symbol));
  g_autoptr(GBytes) kept = cache_find(key, NULL);
  if (kept) {
    entry->executable = workshop_hold(kept, &entry->error);
    return;
  }
  bool is_alone = link_entry(code, entry, setup);
  /* The key doesn't cover the other sources that a link may take in. */
  if (entry->error || !is_alone)
    return;
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(entry->executable, FALSE, NULL);
  g_autoptr(GBytes) product = file ? g_mapped_file_get_bytes(file) : NULL;
  if (product)
    cache_keep(key, NULL, product);
}

bool host_code_link(HostCode *code, HostEntry *entry, const Setup *setup, GError **error)
{
  if (!entry->error && entry->executable == NONE)
    link_through_cache(code, entry, setup);
  if (entry->error)
    g_propagate_error(error, g_error_copy(entry->error));
  return !entry->error;
}
