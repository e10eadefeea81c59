/* Makes up a host function's arguments, and reads its output. */
#include "host/cudart/wrapper.h"

#include "base/error.h"
#include "guess/roles.h"
#include "setup/expression.h"
#include "setup/input.h"

#include <inttypes.h>

typedef struct {
  bool is_on_host;
  uint64_t address;
  Buffer *buffer; /* of the run at hand, if it is on the device */
} Argument;

struct Wrapper {
  Kernel signature; /* only its name and parameters */
  Roles roles;
  int end;           /* the parameter that points past the input, or NONE */
  bool fills_output; /* with the input, for a scan in place */
  bool has_learnt;
  Argument arguments[WIRE_MAX_ARGUMENTS];
};

int wrapper_find_end(const Kernel *signature)
{
  for (unsigned i = 1; i < signature->parameters->len; i++) {
    const Parameter *parameter = kernel_parameter(signature, i);
    if (parameter->is_pointer && kernel_parameter(signature, i - 1)->is_pointer &&
        g_regex_match_simple("(^|_)(end|last)$|[a-z]End$", parameter->name, 0, 0))
      return (int)i;
  }
  return NONE;
}

Wrapper *wrapper_new(const HostEntry *entry, const Setup *setup, GError **error)
{
  if (!entry->parameters) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                "Upsweep can only make up numbers and arrays of numbers for %s: call it from main.",
                entry->name);
    return NULL;
  }
  g_autoptr(Wrapper) wrapper = g_new0(Wrapper, 1);
  wrapper->signature = (Kernel){.name = entry->name, .parameters = g_array_copy(entry->parameters)};
  wrapper->end = wrapper_find_end(&wrapper->signature);
  if (wrapper->end != NONE) /* so that it gets no role of its own */
    *kernel_parameter(&wrapper->signature, wrapper->end) = (Parameter){
        .name = kernel_parameter(&wrapper->signature, wrapper->end)->name, .is_struct = true};
  if (!roles_guess(&wrapper->signature, setup, &wrapper->roles, error))
    return NULL;
  if (wrapper->roles.output == NONE)
    wrapper->roles.output = wrapper->roles.input;
  return g_steal_pointer(&wrapper);
}

void wrapper_free(Wrapper *wrapper)
{
  g_array_unref(wrapper->signature.parameters);
  g_free(wrapper);
}

static GBytes *make_contents(Session *session, ScalarType type, int64_t length, bool is_input)
{
  int64_t count = is_input ? MIN(session->setup->data.n, length) : 0;
  size_t size = type_size(type);
  uint8_t *bytes = g_malloc0((length * size) + sizeof(uint64_t));
  g_autoptr(GArray) values =
      count ? input_values(session->setup->data.input, type, count, &session->error) : NULL;
  for (int64_t i = 0; values && i < count; i++)
    memcpy(bytes + (i * size), &g_array_index(values, uint64_t, i), sizeof(uint64_t));
  return g_bytes_new_take(bytes, length * size);
}

static const char *provide_array(Session *session, int index, int64_t length)
{
  Wrapper *wrapper = session->wrapper;
  const Parameter *parameter = kernel_parameter(&wrapper->signature, index);
  Argument *argument = &wrapper->arguments[index];
  bool is_output = index == wrapper->roles.output;
  bool is_input = index == wrapper->roles.input || (is_output && wrapper->fills_output);
  g_autoptr(GBytes) contents = make_contents(session, parameter->type, length, is_input);
  uint64_t size = g_bytes_get_size(contents);
  if (argument->is_on_host) {
    argument->address = process_map(session->process, size, true);
    process_store(session->process, argument->address, g_bytes_get_data(contents, NULL), size);
  } else {
    Buffer *buffer = argument->buffer = buffer_add(session, BUFFER_DEVICE, size, parameter->name);
    buffer->is_provided = buffer->is_typed = true;
    buffer->type = parameter->type;
    argument->address = buffer->address;
    if (is_input || !is_output)
      buffer_write(session, buffer->address, g_steal_pointer(&contents));
    buffer->filled.size =
        is_input ? MIN(size, session->setup->data.n * type_size(buffer->type)) : 0;
  }
  static const char *const roles[2][2] = {{"zeros", "output"}, {"input", "input and output"}};
  return trace_printf(session->trace, "%s on the %s", roles[is_input][is_output],
                      argument->is_on_host ? "host" : "device");
}

/* A void pointer tells nothing of the size that it needs, so this is generous. */
static const char *provide_workspace(Session *session, int index, int64_t length)
{
  enum { LEAST_BYTES = 1 << 20 };
  const char *name = kernel_parameter(&session->wrapper->signature, index)->name;
  uint64_t size = LEAST_BYTES + (CLAMP(length, 0, SETUP_MAX_N) * sizeof(double));
  Buffer *buffer = buffer_add(session, BUFFER_DEVICE, size, name);
  buffer->is_provided = true;
  session_perform(session, (Call){.kind = CALL_FILL, .address = buffer->address, .size = size},
                  NULL);
  session->wrapper->arguments[index].address = buffer->address;
  return "zeros on the device";
}

/* Returns how the argument was understood. */
static const char *provide(Session *session, int index)
{
  Wrapper *wrapper = session->wrapper;
  const Parameter *parameter = kernel_parameter(&wrapper->signature, index);
  uint64_t *word = &wrapper->arguments[index].address;
  const char *given = roles_given_value(session->setup, parameter);
  int64_t number = session->trace->run.padded_n;
  if (given && !expression_evaluate(given, number, &number, &session->error))
    return "";
  if (index == wrapper->end) {
    const Parameter *begin = kernel_parameter(&wrapper->signature, index - 1);
    *word = wrapper->arguments[index - 1].address + (number * type_size(begin->type));
    return trace_printf(session->trace, "%s + %" PRId64, begin->name, number);
  }
  if (parameter->is_struct)
    return g_regex_match_simple("work|scratch|te?mp|storage|buf", parameter->name, G_REGEX_CASELESS,
                                0)
               ? provide_workspace(session, index, number)
               : "null";
  if (parameter->is_pointer && number >= 0 && number <= 4 * (int64_t)SETUP_MAX_N)
    return provide_array(session, index, number);
  if (parameter->is_pointer)
    g_set_error(&session->error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
                "The buffer %s can hold from 0 to %d elements, not %" PRId64 ".", parameter->name,
                4 * SETUP_MAX_N, number);
  else if (!given && index != wrapper->roles.count && !roles_usual_value(parameter, &number))
    g_set_error(&session->error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                "Upsweep can't guess %s: give --arg %s=VALUE.", parameter->name, parameter->name);
  *word = value_from_integer(parameter->type, number);
  return trace_printf(session->trace, "%" PRId64, number);
}

CudaError api_enter(Session *session, const uint64_t *values)
{
  Wrapper *wrapper = session->wrapper;
  if (!wrapper)
    return CUDA_OK;
  uint64_t words[WIRE_MAX_ARGUMENTS] = {[WIRE_MAX_ARGUMENTS - 1] = session->trace->run.padded_n};
  g_autoptr(GString) description = g_string_new(NULL);
  for (unsigned i = 0; i < wrapper->signature.parameters->len && !session->error; i++) {
    const char *role = provide(session, (int)i);
    g_string_append_printf(description, "%s%s = %s", i ? ", " : "",
                           kernel_parameter(&wrapper->signature, i)->name, role);
    words[i] = wrapper->arguments[i].address;
  }
  session->trace->run.arguments = trace_keep(session->trace, description->str);
  return session_answer(session, values[0], words, sizeof words);
}

static bool is_last_read(const Session *session, ScalarType type, const uint8_t *bytes, int64_t n)
{
  const Values *output = &session->execution->output;
  bool is_same = output->length == n && output->type == type;
  for (int64_t i = 0; is_same && i < n; i++)
    is_same = memcmp(&output->cells[i].value, bytes + (i * type_size(type)), type_size(type)) == 0;
  return is_same;
}

/* What counts is what the caller gets, even if the host has worked on it since the last copy. */
static const Buffer *take_from_host(Session *session, const Parameter *parameter, uint64_t address)
{
  uint64_t size = session->setup->data.n * type_size(parameter->type);
  g_autofree uint8_t *bytes = g_malloc0(size + 1);
  if (!process_fetch(session->process, address, bytes, size) ||
      is_last_read(session, parameter->type, bytes, session->setup->data.n))
    return NULL;
  Buffer *buffer = buffer_add(session, BUFFER_DEVICE, size, parameter->name);
  buffer->is_provided = buffer->is_typed = true;
  buffer->type = parameter->type;
  session->has_read = true;
  buffer_write(session, buffer->address, g_bytes_new_take(g_steal_pointer(&bytes), size));
  return buffer;
}

CudaError api_leave(Session *session, G_GNUC_UNUSED const uint64_t *values)
{
  const Wrapper *wrapper = session->wrapper;
  if (!wrapper || wrapper->roles.output == NONE || !session->launches->len || session->pending.code)
    return CUDA_OK;
  const Argument *argument = &wrapper->arguments[wrapper->roles.output];
  const Parameter *parameter = kernel_parameter(&wrapper->signature, wrapper->roles.output);
  const Buffer *buffer = argument->is_on_host
                             ? take_from_host(session, parameter, argument->address)
                             : argument->buffer;
  if (!buffer || buffer->is_freed)
    return CUDA_OK;
  session->output = NULL;
  session->output_is_final = false;
  buffer_read(session, buffer->address,
              MIN(buffer->size, session->setup->data.n * type_size(buffer->type)), NULL);
  return CUDA_OK;
}

void wrapper_note_host_use(Session *session, const Buffer *buffer)
{
  /* Once a buffer has served as device memory, taking it for the host's is a real fault. */
  for (int i = 0; session->wrapper && buffer && !buffer->is_used && i < WIRE_MAX_ARGUMENTS; i++)
    if (session->wrapper->arguments[i].buffer == buffer)
      session->wrapper->arguments[i].is_on_host = session->wrapper->has_learnt = true;
}

bool wrapper_adapt(Wrapper *wrapper)
{
  const Roles *roles = &wrapper->roles;
  const Buffer *input = roles->input == NONE ? NULL : wrapper->arguments[roles->input].buffer;
  const Buffer *output = roles->output == NONE ? NULL : wrapper->arguments[roles->output].buffer;
  if (!wrapper->has_learnt && !wrapper->fills_output && input && !input->is_used && output &&
      output->is_used)
    wrapper->fills_output = wrapper->has_learnt = true;
  for (int i = 0; i < WIRE_MAX_ARGUMENTS; i++)
    wrapper->arguments[i].buffer = NULL;
  bool has_learnt = wrapper->has_learnt;
  wrapper->has_learnt = false;
  return has_learnt;
}
