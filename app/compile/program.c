/* Compiles a source file to a program: clang, then import, then analysis. */
#include "compile/program.h"

#include "base/error.h"
#include "compile/analyse.h"
#include "compile/bitcode.h"
#include "compile/clang.h"
#include "compile/import.h"
#include "device/runtime.h"
#include "setup/text-file.h"

#include <string.h>

static void kernel_free(void *data)
{
  Kernel *kernel = data;
  g_array_unref(kernel->parameters);
  g_array_unref(kernel->arrays);
  g_clear_error(&kernel->refusal);
  g_free(kernel);
}

static void declared_clear(void *data)
{
  g_clear_pointer(&((Declared *)data)->contents, g_bytes_unref);
}

static Program *program_new(void)
{
  Program *program = g_new(Program, 1);
  *program = (Program){.kernels = g_ptr_array_new_with_free_func(kernel_free),
                       .ops = g_array_new(FALSE, TRUE, sizeof(Op)),
                       .slots = g_array_new(FALSE, TRUE, sizeof(Slot)),
                       .declared = g_array_new(FALSE, TRUE, sizeof(Declared)),
                       .shift = 2,
                       .headers = g_ptr_array_new_with_free_func(g_free),
                       .strings = g_string_chunk_new(1024)};
  g_array_set_size(program->ops, 1);
  g_array_set_clear_func(program->declared, declared_clear);
  g_array_set_size(program->declared, DECLARED_DYNAMIC_SHARED + 1);
  program_declared(program, DECLARED_DYNAMIC_SHARED)->space = SPACE_SHARED;
  return program;
}

void program_free(Program *program)
{
  g_ptr_array_unref(program->kernels);
  g_array_unref(program->ops);
  g_array_unref(program->slots);
  g_array_unref(program->declared);
  g_ptr_array_unref(program->headers);
  g_string_chunk_free(program->strings);
  g_free(program->fingerprint);
  g_free(program);
}

static bool import_bitcode(Program *program, GBytes *bitcode, const char *file, GError **error)
{
  g_autofree char *earlier = program->fingerprint;
  g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bitcode);
  program->fingerprint = g_strconcat(checksum, earlier, NULL);
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = bitcode_read(context, bitcode, file);
  bool parsed = module != NULL;
  if (parsed)
    import_kernels(program, module, file);
  else
    g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_TOOL,
                        "The clang that was found is not the version that Upsweep was built for.");
  LLVMContextDispose(context);
  return parsed;
}

static const char *const device_options[] = {
    "--cuda-device-only",       "-O0",        "-g", "-Xclang", "-disable-llvm-passes",
    "-fno-discard-value-names", "-emit-llvm", "-c", NULL};

/* The line on which the source first launches that kernel, or 0. */
static uint32_t launch_line(const char *source, const char *kernel)
{
  g_autofree char *name = g_regex_escape_string(kernel, (int)strcspn(kernel, "<"));
  g_autofree char *pattern = g_strdup_printf("\\b%s\\s*(<[^<>;]*>\\s*)?<<\\s*<", name);
  g_autoptr(GRegex) launch = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int start = 0;
  if (!g_regex_match(launch, source, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL))
    return 0;
  return text_line_at(source, start);
}

/* Keeps the kernels from `first` on that the source launches. Their code is not on screen, so all
 * of it gets the line of the launch. */
static void adopt_launched(Program *program, unsigned first, const char *source)
{
  for (unsigned i = program->kernels->len; i-- > first;) {
    Kernel *kernel = g_ptr_array_index(program->kernels, i);
    kernel->line = launch_line(source, kernel->name);
    for (Site site = kernel->first_op; site < kernel->end_op; site++)
      program_op(program, site)->line = kernel->line;
    for (uint32_t slot = kernel->first_slot; slot < kernel->end_slot; slot++)
      program_slot(program, slot)->first_line = program_slot(program, slot)->last_line =
          kernel->line;
    if (!kernel->line)
      g_ptr_array_remove_index(program->kernels, i);
  }
}

/* Kernels that common.h declares may be in common.cu. One that fails to compile only matters if it
 * is launched, and that is refused then. */
static void import_siblings(Program *program, const Setup *setup)
{
  g_autofree char *own = g_path_get_basename(setup->file);
  for (unsigned i = 0, count = program->headers->len; i < count; i++) {
    const char *header = g_ptr_array_index(program->headers, i);
    g_autofree char *declarations = text_file_read(header, SETUP_MAX_SOURCE_BYTES, NULL);
    const char *dot = strrchr(header, '.');
    if (!declarations || !dot || g_str_equal(dot, ".cu") ||
        !g_regex_match_simple("__global__[^;{]*;", declarations, G_REGEX_RAW, 0))
      continue;
    g_autofree char *stem = g_strdup_printf("%.*s.cu", (int)(dot - header), header);
    g_autofree char *path = g_canonicalize_filename(stem, NULL);
    g_autofree char *base = g_path_get_basename(path);
    if (g_str_equal(base, own) || strpbrk(path, "\"\n") ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
      continue;
    g_autofree char *inclusion = g_strdup_printf("#include \"%s\"", path);
    Setup sibling = *setup;
    sibling.source = inclusion;
    unsigned first = program->kernels->len;
    g_autoptr(GBytes) bitcode =
        clang_compile(&sibling, device_options, NULL, program->headers, NULL);
    if (bitcode && import_bitcode(program, bitcode, setup->file, NULL))
      adopt_launched(program, first, setup->source);
  }
}

/* A template kernel has no code until something names it with its arguments. */
static Program *compile(const Setup *setup, const char *instance, GError **error)
{
  g_autofree char *epilogue =
      instance
          ? g_strdup_printf(
                "#line 1 \"--entry\"\nvoid *__upsweep_entry() { return (void *)&%s; }\n", instance)
          : NULL;
  g_autoptr(Program) program = program_new();
  g_autoptr(GBytes) bitcode =
      clang_compile(setup, device_options, epilogue, program->headers, error);
  if (!bitcode || !import_bitcode(program, bitcode, setup->file, error))
    return NULL;
  import_siblings(program, setup);
  for (unsigned i = 0; i < program->kernels->len; i++) {
    Kernel *kernel = g_ptr_array_index(program->kernels, i);
    if (!kernel->refusal)
      analyse_kernel(program, kernel);
  }
  return g_steal_pointer(&program);
}

/* Names the first template kernel (of the entry's name, if there is one) with int for each type.
 * Uninstantiated templates leave no trace in clang's output, so this has to look at the text. */
static char *default_instance(const Setup *setup, GError **error)
{
  g_autoptr(GRegex) heading = g_regex_new(
      "template\\s*<([^<>]+)>[^;{}()]*__global__(?:[^;{}()]|__launch_bounds__\\s*\\([^)]*\\))*?"
      "\\b(?!__launch_bounds__)(\\w+)\\s*\\(",
      0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(heading, setup->source, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *list = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    if (setup->entry && !g_str_equal(setup->entry, name))
      continue;
    g_auto(GStrv) parameters = g_strsplit(list, ",", -1);
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (GStrv parameter = parameters; *parameter && !strchr(*parameter, '='); parameter++) {
      if (!g_regex_match_simple("^\\s*(typename|class)\\b", *parameter, 0, 0)) {
        g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                    "%s is a template: give its arguments, as in --entry '%s<%s>'.", name, name,
                    list);
        return NULL;
      }
      g_string_append(arguments, arguments->len ? ", int" : "int");
    }
    return g_strdup_printf("%s<%s>", name, arguments->str);
  }
  return NULL;
}

static bool has_kernel_for(const Program *program, const char *entry)
{
  for (unsigned i = 0; i < program->kernels->len; i++)
    if (!entry || g_str_has_prefix(((Kernel *)g_ptr_array_index(program->kernels, i))->name, entry))
      return true;
  return false;
}

Program *program_compile(const Setup *setup, GError **error)
{
  bool is_instance = setup->entry && strchr(setup->entry, '<');
  g_autoptr(Program) program = compile(setup, is_instance ? setup->entry : NULL, error);
  if (!program || is_instance || has_kernel_for(program, setup->entry))
    return g_steal_pointer(&program);

  GError *failure = NULL;
  g_autofree char *instance = default_instance(setup, &failure);
  if (failure) {
    g_propagate_error(error, failure);
    return NULL;
  }
  return instance ? compile(setup, instance, error) : g_steal_pointer(&program);
}

const char *program_string(const Program *program, uint64_t address)
{
  uint32_t id = address_array(address);
  const Declared *array = id < program->declared->len ? program_declared(program, id) : NULL;
  if (!array || !array->contents || (uint64_t)address_offset(address) >= array->size)
    return NULL;
  return (const char *)g_bytes_get_data(array->contents, NULL) + address_offset(address);
}

int program_name_score(const char *name)
{
  static const struct {
    const char *pattern;
    int score;
  } hints[] = {
      {"scan|prefix|cumsum|blel+och|hillis|kogge|brent|sklansky|^solve$", 4},
      {"add|increment|sweep|scatter|compact|repeat|sort|fix|offset|propagat|test|bench|thrust|cpu",
       -3},
      {"aux|sums|partial|helper|step|iter|small|warp", -1},
  };
  int score = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
    score += g_regex_match_simple(hints[i].pattern, name, G_REGEX_CASELESS, 0) ? hints[i].score : 0;
  return score;
}
