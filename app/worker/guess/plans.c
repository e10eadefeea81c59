/* Lists arguments for main, paddings, and the other entries by how much they look like the scan. */
#include "guess/plans.h"

#include "guess/roles.h"
#include "host/cudart/wrapper.h"

#include <inttypes.h>

enum { MAX_OTHER_ENTRIES = 8 };

void detour_free(Detour *detour)
{
  g_free(detour->program_arguments);
  g_free(detour->pad);
  g_strfreev(detour->arguments);
  g_free(detour->note);
  g_free(detour);
}

Setup detour_apply(const Detour *detour, const Setup *setup)
{
  Setup changed = *setup;
  if (detour->program_arguments)
    changed.entry.program_arguments = detour->program_arguments;
  if (detour->pad)
    changed.entry.pad = detour->pad;
  if (detour->arguments)
    changed.entry.arguments = detour->arguments;
  return changed;
}

static Detour *add(GPtrArray *detours, Target target, char *note)
{
  Detour *detour = g_new(Detour, 1);
  *detour =
      (Detour){.target = target,
               .proof = program_name_score(target_name(target)) > 0 ? PROOF_FAULT : PROOF_JUDGED};
  detour->note = note;
  g_ptr_array_add(detours, detour);
  return detour;
}

/* A size, perhaps with a block size or a count of runs after it. */
static void add_arguments(GPtrArray *detours, Target target)
{
  static const char *const usual[] = {"{n}", "{n} 32", "{n} 32 1", "8", "8 32", "1024", "1024 256"};
  for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
    Detour *detour =
        add(detours, target, g_strdup_printf("it is run with the arguments %s", usual[i]));
    detour->program_arguments = g_strdup(usual[i]);
    detour->proof = PROOF_FAULT;
  }
}

static void add_padding(GPtrArray *detours, Target target, int64_t least, bool is_exact)
{
  char *note = g_strdup_printf("its input is padded with zeros to %s%" PRId64,
                               is_exact ? "" : "at least ", least);
  add(detours, target, note)->pad =
      g_strdup_printf("max(%s, %" PRId64 ")", is_exact ? "n" : "pow2(n)", least);
}

/* Wrappers that insist on whole blocks or tiles. */
static void add_usual_paddings(GPtrArray *detours, Target target)
{
  add_padding(detours, target, 1024, false);
  add_padding(detours, target, 8192, false);
}

/* False for main, and for a function whose arguments we can't make up. */
static bool find_roles(const Setup *setup, Target target, Kernel *signature, Roles *roles)
{
  *signature =
      (Kernel){.name = target_name(target),
               .parameters = target.host ? target.host->parameters : target.kernel->parameters};
  return signature->parameters && roles_guess(signature, setup, roles, NULL) &&
         roles->input != NONE;
}

/* Gives one value to every number that has no usual one. */
static void add_numbers(GPtrArray *detours, const Setup *setup, Target target, const char *value,
                        Proof proof)
{
  Kernel signature;
  Roles roles;
  if (!find_roles(setup, target, &signature, &roles))
    return;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (unsigned i = 0; i < signature.parameters->len; i++) {
    const Parameter *parameter = kernel_parameter(&signature, i);
    g_autofree char *argument = g_strdup_printf("%s=%s", parameter->name, value);
    if (!parameter->is_pointer && !parameter->is_struct && (int)i != roles.count &&
        !roles_usual_value(parameter, &(int64_t){0}))
      g_strv_builder_add(builder, argument);
  }
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  g_autofree char *list = g_strjoinv(", ", arguments);
  if (!*arguments)
    return;
  Detour *detour =
      add(detours, target, g_strdup_printf("%s is tried with %s", target_name(target), list));
  detour->arguments = g_steal_pointer(&arguments);
  detour->proof = MAX(proof, detour->proof);
}

/* A kernel with a number left over is often one level of a scan, which alone is never right. */
static void add_usual_numbers(GPtrArray *detours, const Setup *setup, Target target)
{
  static const char *const usual[] = {"n", "32", "1", "0"};
  for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
    add_numbers(detours, setup, target, usual[i], PROOF_CLEAN);
  if (target.host)
    add_numbers(detours, setup, target, "n", PROOF_FAULT);
}

int64_t detour_fixed_length(const Setup *setup, Target target, const Trace *trace)
{
  Kernel signature;
  Roles roles;
  if (!trace || !find_roles(setup, target, &signature, &roles) || roles.count != NONE ||
      (target.host && wrapper_find_end(&signature) != NONE))
    return 0;
  const Parameter *input = kernel_parameter(&signature, roles.input);
  for (unsigned i = 0; i < trace->findings->len; i++) {
    const Finding *finding = trace_finding(trace, i);
    const HostCall *call = trace_call_of_finding(trace, (int32_t)i);
    int64_t bytes = trace->run.padded_n * type_size(input->type);
    if (finding->kind == FINDING_BAD_COPY && call && call->bytes_available == bytes &&
        call->bytes_asked > bytes && call->bytes_asked % type_size(input->type) == 0)
      return call->bytes_asked / type_size(input->type);
    /* One or two cells past the end is a slip, not a size. */
    if (finding->kind == FINDING_OUT_OF_BOUNDS && finding->index_min == trace->run.padded_n &&
        finding->count > finding->index_max - finding->index_min &&
        finding->index_max + 1 >= 4 * trace->run.padded_n)
      return finding->index_max + 1;
  }
  return 0;
}

typedef struct {
  Target target;
  int score;
} Rival;

static int compare_rivals(const void *a, const void *b)
{
  return ((const Rival *)b)->score - ((const Rival *)a)->score;
}

static GArray *other_functions(const Compiled *compiled, Target first)
{
  GArray *rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
  for (unsigned i = 0; compiled->host && i < compiled->host->entries->len; i++) {
    HostEntry *entry = compiled->host->entries->pdata[i];
    Rival rival = {{.host = entry}, host_entry_score(entry)};
    if (entry != first.host && host_entry_takes_array(entry))
      g_array_append_val(rivals, rival);
  }
  return rivals;
}

static GArray *other_kernels(const Compiled *compiled, Target first)
{
  GArray *rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
  for (unsigned i = 0; i < compiled->program->kernels->len; i++) {
    const Kernel *kernel = compiled->program->kernels->pdata[i];
    Rival rival = {{.kernel = kernel}, program_name_score(kernel->name)};
    if (kernel != first.kernel && !kernel->refusal)
      g_array_append_val(rivals, rival);
  }
  return rivals;
}

/* Adds the likeliest of them, and frees the list. */
static void add_rivals(GPtrArray *detours, const Setup *setup, GArray *rivals)
{
  g_array_sort(rivals, compare_rivals);
  for (unsigned i = 0; i < MIN(rivals->len, MAX_OTHER_ENTRIES); i++) {
    Target target = g_array_index(rivals, Rival, i).target;
    add(detours, target,
        g_strdup_printf(target.host ? "%s is called instead" : "the kernel %s is run alone",
                        target_name(target)));
    if (!setup->entry.arguments)
      add_numbers(detours, setup, target, target.host ? "n" : "1", PROOF_CLEAN);
  }
  g_array_unref(rivals);
}

GPtrArray *detours_list(const Compiled *compiled, const Setup *setup, Target first,
                        const Trace *trace)
{
  GPtrArray *detours = g_ptr_array_new_with_free_func((GDestroyNotify)detour_free);
  bool is_main = target_is_main(first);
  if (is_main && setup->entry.program_arguments)
    return detours;
  if (is_main && first.host->reads_arguments && trace)
    add_arguments(detours, first);
  if (!is_main && !trace && !setup->entry.arguments && (first.host || first.kernel))
    add_usual_numbers(detours, setup, first);
  bool may_pad = !is_main && !setup->entry.pad && !setup->entry.arguments && trace;
  int64_t length = may_pad ? detour_fixed_length(setup, first, trace) : 0;
  if (length) {
    add_padding(detours, first, length, true);
    return detours;
  }

  /* Another function that takes n as it is beats padding, and padding beats a lone kernel. */
  if (!setup->entry.name)
    add_rivals(detours, setup, other_functions(compiled, first));
  if (may_pad && first.host)
    add_usual_paddings(detours, first);
  if (!setup->entry.name)
    add_rivals(detours, setup, other_kernels(compiled, first));
  return detours;
}
