/* Calls a host function as a main would: provides its arguments, and reads its output. */
#include "host/cudart/api.h"

#include <string.h>

static Buffer *add_provided(Session *session, const Argument *argument, uint64_t size)
{
  Buffer *buffer = buffer_add(session, BUFFER_DEVICE, size, argument->name);
  buffer->is_provided = true;
  buffer->is_typed = argument->role != ARGUMENT_WORKSPACE;
  buffer->type = buffer->is_typed ? argument->type : buffer->type;
  return buffer;
}

static void provide_array(Session *session, const Argument *array, ProvidedArgument *provided)
{
  g_autoptr(GBytes) contents = invocation_contents(session->invocation, array, &session->error);
  if (!contents)
    return;
  uint64_t size = g_bytes_get_size(contents);
  if (array->is_on_host) {
    provided->word = process_map(session->process, size, true);
    process_store(session->process, provided->word, g_bytes_get_data(contents, NULL), size);
    return;
  }
  Buffer *buffer = provided->buffer = add_provided(session, array, size);
  provided->word = buffer->address;
  if (array->role != ARGUMENT_OUTPUT)
    buffer_write(session, buffer->address, g_steal_pointer(&contents));
  buffer->filled.size =
      argument_is_input(array) ? invocation_scanned_bytes(session->invocation, array) : 0;
}

static void provide(Session *session, unsigned index)
{
  const Argument *argument = invocation_argument(session->invocation, index);
  ProvidedArgument *provided = &session->provided[index];
  uint64_t bytes = argument->value * type_size(argument->type);
  switch (argument->role) {
  case ARGUMENT_NUMBER:
    provided->word = value_from_integer(argument->type, argument->value);
    break;
  case ARGUMENT_END:
    provided->word = session->provided[index - 1].word + bytes;
    break;
  case ARGUMENT_WORKSPACE:
    provided->word = add_provided(session, argument, bytes)->address;
    session_perform(session, (Call){.kind = CALL_FILL, .address = provided->word, .size = bytes},
                    NULL);
    break;
  case ARGUMENT_NULL:
  case ARGUMENT_EMPTY_STRUCT:
    break;
  default:
    provide_array(session, argument, provided);
  }
}

CudaError api_enter(Session *session, const uint64_t *values)
{
  const Invocation *invocation = session->invocation;
  if (!invocation->arguments)
    return CUDA_OK;
  /* The last word is for a function that is called first: see instrument_entry(). */
  uint64_t words[WIRE_MAX_ARGUMENTS] = {[WIRE_MAX_ARGUMENTS - 1] = invocation->padded_n};
  for (unsigned i = 0; i < invocation->arguments->len && !session->error; i++) {
    provide(session, i);
    words[i] = session->provided[i].word;
  }
  return session_answer(session, values[0], words, sizeof words);
}

static bool is_last_read(const Session *session, ScalarType type, const uint8_t *bytes, int64_t n)
{
  const Values *output = &session->device.execution->output;
  bool is_same = output->length == n && output->type == type;
  for (int64_t i = 0; is_same && i < n; i++)
    is_same = memcmp(&output->cells[i].value, bytes + (i * type_size(type)), type_size(type)) == 0;
  return is_same;
}

/* What counts is what the caller gets, even if the host has worked on it since the last copy. */
static void take_from_host(Session *session, const Argument *array, uint64_t address)
{
  int64_t n = session->invocation->data.n;
  uint64_t size = n * type_size(array->type);
  g_autofree uint8_t *bytes = g_malloc0(size + 1);
  if (process_fetch(session->process, address, bytes, size) &&
      !is_last_read(session, array->type, bytes, n))
    finish_take(session, array->name, array->type, g_bytes_new_take(g_steal_pointer(&bytes), size));
}

static void read_output(Session *session, const Argument *array, const ProvidedArgument *provided)
{
  if (array->is_on_host)
    take_from_host(session, array, provided->word);
  const Buffer *buffer = provided->buffer;
  if (!buffer || buffer->is_freed)
    return;
  session->scan.output = NULL;
  session->scan.output_is_final = false;
  buffer_read(session, buffer->address,
              MIN(buffer->size, session->invocation->data.n * type_size(buffer->type)), NULL);
}

CudaError api_leave(Session *session, G_GNUC_UNUSED const uint64_t *values)
{
  const Invocation *invocation = session->invocation;
  if (!invocation->arguments || !session->log->launches->len || session->errors.pending.code)
    return CUDA_OK;
  for (unsigned i = 0; i < invocation->arguments->len; i++)
    if (argument_is_output(invocation_argument(invocation, i)))
      read_output(session, invocation_argument(invocation, i), &session->provided[i]);
  return CUDA_OK;
}

void wrapper_note_host_use(Session *session, const Buffer *buffer)
{
  /* Once a buffer has served as device memory, taking it for the host's is a real fault. */
  for (int i = 0; buffer && !buffer->is_used && i < WIRE_MAX_ARGUMENTS; i++)
    session->provided[i].is_used_on_host |= session->provided[i].buffer == buffer;
}
