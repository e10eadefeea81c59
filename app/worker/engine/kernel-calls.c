/* Buffers hold exactly n elements unless --arg says otherwise. The output, and any buffer that is
 * only written, starts uninitialised; other buffers start as zeros, as flags and counters must. */
#include "engine/kernel-calls.h"

#include "base/error.h"
#include "guess/roles.h"
#include "runtime/runtime.h"
#include "setup/expression.h"
#include "setup/input.h"

#include <string.h>

void launch_shape_clear(LaunchShape *shape)
{
  g_clear_pointer(&shape->grid, g_free);
  g_clear_pointer(&shape->block, g_free);
  g_clear_pointer(&shape->shared, g_free);
}

/* Template arguments are joined without spaces, so that ", " only ever separates kernels. */
static char *compact_name(const char *name)
{
  GString *text = g_string_new(name);
  g_string_replace(text, ", ", ",", 0);
  return g_string_free(text, FALSE);
}

char *bare_kernel_names(const Program *program)
{
  GString *names = g_string_new(NULL);
  for (unsigned i = 0; i < program->kernels->len; i++) {
    g_autofree char *name = compact_name(((Kernel *)g_ptr_array_index(program->kernels, i))->name);
    g_string_append_printf(names, "%s%s", i ? ", " : "", name);
  }
  return g_string_free(names, FALSE);
}

static bool is_called(const Kernel *kernel, const char *entry)
{
  const char *qualified = g_strrstr(entry, "::");
  entry = qualified && !memchr(entry, '<', qualified - entry) ? qualified + 2 : entry;
  size_t length = strcspn(entry, "<");
  return strncmp(kernel->name, entry, length) == 0 && strchr("<", kernel->name[length]);
}

/* The first of those whose names say most; NULL if none says anything. */
static const Kernel *likeliest_scan(const Program *program, const Setup *setup)
{
  const Kernel *best = NULL;
  int best_score = 0;
  for (unsigned i = 0; i < program->kernels->len; i++) {
    const Kernel *kernel = g_ptr_array_index(program->kernels, i);
    int score = program_name_score(kernel->name);
    score += score > 0 && roles_fit(kernel->parameters, setup) ? ROLES_FIT_BONUS : 0;
    if (score > best_score) {
      best = kernel;
      best_score = score;
    }
  }
  return best;
}

const Kernel *bare_kernel_choose(const Program *program, const Setup *setup, GError **error)
{
  g_autofree char *wanted = setup->entry.name ? compact_name(setup->entry.name) : NULL;
  const Kernel *chosen = NULL;
  unsigned matches = 0;
  for (unsigned i = 0; i < program->kernels->len; i++) {
    const Kernel *kernel = g_ptr_array_index(program->kernels, i);
    g_autofree char *name = compact_name(kernel->name);
    if (wanted && g_str_equal(name, wanted))
      return kernel;
    if (!wanted || is_called(kernel, wanted)) {
      chosen = kernel;
      matches++;
    }
  }
  if (matches == 1 || (matches && !wanted && (chosen = likeliest_scan(program, setup))))
    return chosen;

  g_autofree char *names = bare_kernel_names(program);
  if (!program->kernels->len)
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, "%s has no __global__ function to run.",
                setup->source.file);
  else if (matches)
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                "%s has several kernels. Choose one with --entry: %s.", setup->source.file, names);
  else
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                "%s has no kernel named %s. Choose one with --entry: %s.", setup->source.file,
                setup->entry.name, names);
  return NULL;
}

typedef struct {
  const BareKernel *bare;
  Roles roles;
  GArray *calls, *reads;
  uint8_t *arguments;
  uint32_t next_id;
  GString *description;
} Builder;

static bool add_input(Builder *builder, uint64_t address, ScalarType type, int64_t length,
                      GError **error)
{
  const BareKernel *bare = builder->bare;
  int64_t count = MIN(bare->n, length);
  g_autoptr(GArray) values = input_values(bare->setup->data.input, type, count, error);
  if (!values)
    return false;
  size_t size = type_size(type);
  uint8_t *bytes = g_malloc0((length * size) + sizeof(uint64_t));
  for (int64_t i = 0; i < count; i++)
    memcpy(bytes + (i * size), &g_array_index(values, uint64_t, i), sizeof(uint64_t));
  Call calls[] = {
      {.kind = CALL_WRITE, .address = address, .bytes = g_bytes_new_take(bytes, length * size)},
      {.kind = CALL_MARK_INPUT, .address = address, .size = count * size, .type = type},
  };
  g_array_append_vals(builder->calls, calls, G_N_ELEMENTS(calls));
  return true;
}

static bool add_buffer(Builder *builder, int index, int64_t length, GError **error)
{
  const Parameter *parameter = kernel_parameter(builder->bare->kernel, index);
  if (length < 0 || length > 4 * (int64_t)SETUP_MAX_N) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
                "The buffer %s can hold from 0 to %d elements, not %" G_GINT64_FORMAT ".",
                parameter->name, 4 * SETUP_MAX_N, length);
    return false;
  }
  bool is_input = index == builder->roles.input;
  bool is_output = index == builder->roles.output;
  ScalarType type = parameter->type;
  Call call = {.kind = CALL_ALLOCATE,
               .address = address_of(builder->next_id++, 0),
               .size = length * type_size(type),
               .type = type,
               .is_output = is_output};
  g_array_append_val(builder->calls, call);
  memcpy(builder->arguments + parameter->offset, &call.address, sizeof call.address);
  if (is_input && !add_input(builder, call.address, type, length, error))
    return false;

  const char *role = is_input ? "input" : "scratch";
  if (is_output) {
    role = is_input ? "input and output" : "output";
  } else if (!is_input && (parameter->is_read || !parameter->is_written)) {
    role = "zeros";
    call.kind = CALL_FILL;
    g_array_append_val(builder->calls, call);
  }
  g_string_append(builder->description, role);
  call.kind = CALL_READ;
  if (is_output && builder->bare->padded_n > builder->bare->n)
    call.size = MIN(length, builder->bare->n) * type_size(type);
  /* The total of a tile that our launch leaves part empty is nobody's result. */
  if (is_output || (parameter->is_written && builder->bare->setup->launch.block))
    g_array_append_val(builder->reads, call);
  return true;
}

static bool add_argument(Builder *builder, int index, GError **error)
{
  const BareKernel *bare = builder->bare;
  const Parameter *parameter = kernel_parameter(bare->kernel, index);
  const char *given = roles_given_value(bare->setup, parameter);
  int64_t number = bare->padded_n;
  if (given && !expression_evaluate(given, bare->padded_n, &number, error))
    return false;
  g_string_append_printf(builder->description, "%s%s = ", index ? ", " : "", parameter->name);
  if (parameter->is_pointer)
    return add_buffer(builder, index, number, error);

  if (parameter->is_struct && parameter->size == 1) { /* an empty struct: an operator, say */
    g_string_append(builder->description, "{}");
    return true;
  }
  if (parameter->is_struct ||
      (!given && index != builder->roles.count && !roles_usual_value(parameter, &number))) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                parameter->is_struct
                    ? "Upsweep can't make up the struct %s for %s: launch it from main."
                    : "Upsweep can't guess %s: give --arg %s=VALUE.",
                parameter->name, parameter->is_struct ? bare->kernel->name : parameter->name);
    return false;
  }
  uint64_t bits = value_from_integer(parameter->type, number);
  memcpy(builder->arguments + parameter->offset, &bits, parameter->size);
  g_string_append_printf(builder->description, "%" G_GINT64_FORMAT, number);
  return true;
}

GArray *bare_kernel_calls(const BareKernel *bare, const LaunchShape *shape, GString *roles,
                          GError **error)
{
  g_autoptr(GArray) calls = calls_new();
  g_autoptr(GArray) reads = calls_new();
  g_autoptr(GString) description = g_string_new(NULL);
  g_autofree uint8_t *arguments = g_malloc0(bare->kernel->argument_bytes + 1);
  Builder builder = {.bare = bare,
                     .calls = calls,
                     .reads = reads,
                     .arguments = arguments,
                     .next_id = calls_first_buffer(bare->program),
                     .description = roles ? roles : description};
  Call launch = {.kind = CALL_LAUNCH, .kernel = bare->kernel};
  if (!roles_guess(bare->kernel, bare->setup, &builder.roles, error) ||
      !expression_evaluate_dim3(shape->grid, bare->padded_n, &launch.grid, error) ||
      !expression_evaluate_dim3(shape->block, bare->padded_n, &launch.block, error) ||
      !expression_evaluate(shape->shared, bare->padded_n, &launch.shared_bytes, error))
    return NULL;
  for (unsigned i = 0; i < bare->kernel->parameters->len; i++)
    if (!add_argument(&builder, (int)i, error))
      return NULL;
  launch.bytes = g_bytes_new(arguments, bare->kernel->argument_bytes);
  g_array_append_val(calls, launch);
  g_array_append_vals(calls, reads->data, reads->len);
  return g_steal_pointer(&calls);
}
