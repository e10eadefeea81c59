/* Keeps the program's buffers, and works out which of its copies are the input and the output.
 *
 * The input is the largest copy to the device, taken as a kernel is first given it. The output is
 * the last copy back, but one of the input's length beats a later one of another length.
 * A buffer that a kernel fills from nothing counts as copied. Where nothing is copied back, a
 * buffer that holds the right scan counts as the output. */
#include "host/cudart/budget.h"

Buffer *buffer_add(Session *session, BufferKind kind, uint64_t size, const char *name)
{
  Buffer *buffer = g_new(Buffer, 1);
  *buffer = (Buffer){.kind = kind,
                     .address = address_of(session->buffers->len, 0),
                     .size = size,
                     .name = name ? name : "a buffer",
                     .line = session->line};
  g_ptr_array_add(session->buffers, buffer);
  if (kind != BUFFER_DEVICE)
    g_ptr_array_add(session->shared, buffer);
  if (kind == BUFFER_DEVICE || kind == BUFFER_SYMBOL)
    session_perform(session,
                    (Call){.kind = CALL_ALLOCATE, .address = buffer->address, .size = size}, NULL);
  session->allocated_bytes += kind == BUFFER_DEVICE ? size : 0;
  return buffer;
}

void buffer_free(void *buffer)
{
  if (buffer)
    g_free(((Buffer *)buffer)->mirror);
  g_free(buffer);
}

Buffer *buffer_at(const Session *session, uint64_t address)
{
  uint32_t id = address_array(address);
  return id < session->buffers->len ? g_ptr_array_index(session->buffers, id) : NULL;
}

Buffer *buffer_at_host(const Session *session, uint64_t address)
{
  for (unsigned i = 0; i < session->shared->len; i++) {
    Buffer *buffer = g_ptr_array_index(session->shared, i);
    if (address - buffer->host < buffer->size)
      return buffer;
  }
  return NULL;
}

static int64_t input_length(const Session *session)
{
  return session->execution->input.length;
}

bool buffers_have_whole_output(const Session *session)
{
  return session->output && !session->output_is_unread &&
         session->execution->output.length == input_length(session);
}

/* A program that scans a second input is judged on its first. */
static void note_reuse(Session *session, const Buffer *buffer)
{
  session->output_is_final |=
      buffers_have_whole_output(session) && buffer == buffer_at(session, session->input.address);
}

/* Only a right scan is taken, since a buffer that is never read may hold anything. */
static void look_for_unread_output(Session *session, Buffer *buffer)
{
  Execution *execution = session->execution;
  int64_t length = input_length(session);
  bool is_wanted = !session->output || (session->setback.cut_short && !session->output_is_unread &&
                                        !buffers_have_whole_output(session));
  if (!is_wanted || session->wrapper || session->error || execution->is_incomplete || length < 2 ||
      !buffer || buffer->is_freed || buffer->kind != BUFFER_DEVICE || !buffer->is_typed ||
      buffer->is_reference || buffer->size / type_size(buffer->type) < (uint64_t)length)
    return;
  g_autofree Cell *cells = g_new(Cell, length);
  memory_read_cells(execution->memory, NULL, buffer->address, buffer->type, length, cells);
  Evidence evidence = inquiry_evidence(execution);
  evidence.output = cells;
  evidence.output_type = buffer->type;
  evidence.output_length = length;
  if (result_judge(&evidence, session->setup->data.expect).result != RESULT_RIGHT)
    return;
  session_perform(session,
                  (Call){.kind = CALL_READ,
                         .address = buffer->address,
                         .size = length * type_size(buffer->type),
                         .type = buffer->type,
                         .is_output = true},
                  NULL);
  session->output = buffer;
  session->output_is_unread = true;
}

void buffer_release(Session *session, Buffer *buffer)
{
  look_for_unread_output(session, buffer);
  if (buffer->kind == BUFFER_DEVICE || buffer->mirror)
    session_perform(session, (Call){.kind = CALL_FREE, .address = buffer->address}, NULL);
  if (buffer->host)
    process_retire(session->process, buffer->host, buffer->size);
  session->allocated_bytes -= buffer->kind == BUFFER_DEVICE ? buffer->size : 0;
  note_reuse(session, buffer);
  buffer->is_freed = true;
  buffer->freed_line = session->line;
}

static void note_filling(Session *session, uint64_t address, uint64_t size)
{
  Buffer *buffer = buffer_at(session, address);
  if (size < buffer->filled.size)
    return;
  buffer->filled = (Range){address, size};
  buffer->filled_line = session->line;
}

void buffer_write(Session *session, uint64_t address, GBytes *bytes)
{
  buffer_at(session, address)->is_reference = session->is_library;
  if (!session->is_library)
    note_filling(session, address, g_bytes_get_size(bytes));
  if (g_bytes_get_size(bytes) >= session->input.size)
    note_reuse(session, buffer_at(session, address));
  Call call = {.kind = CALL_WRITE,
               .address = address,
               .bytes = bytes,
               .is_derived = session->has_read || session->is_library};
  session_perform(session, call, NULL);
}

void buffer_copy(Session *session, uint64_t to, uint64_t from, uint64_t size)
{
  Buffer *target = buffer_at(session, to);
  const Buffer *source = buffer_at(session, from);
  if (source->is_typed && !target->is_typed) {
    target->is_typed = true;
    target->type = source->type;
  }
  if (source->filled.size)
    note_filling(session, to, MIN(size, source->filled.size));
  if (source->spoiler)
    target->spoiler = source->spoiler;
  session_perform(session, (Call){.kind = CALL_COPY, .address = to, .from = from, .size = size},
                  NULL);
}

void buffer_read(Session *session, uint64_t address, uint64_t size, void *bytes)
{
  Buffer *buffer = buffer_at(session, address);
  Call call = {.kind = CALL_READ, .address = address, .size = size, .type = buffer->type};
  int64_t length = (int64_t)(size / type_size(buffer->type));
  call.is_output = buffer->is_typed && length > 0 && session->launches->len > 0 &&
                   !session->output_is_final && !session->is_library && !buffer->is_reference &&
                   (length == input_length(session) || !buffers_have_whole_output(session));
  session_perform(session, call, bytes);
  session->has_read |= session->launches->len > 0;
  if (call.is_output) {
    session->output = buffer;
    session->output_is_unread = false;
  }
}

void buffers_note_generated(Session *session, const GArray *pointers)
{
  for (unsigned i = 0; i < pointers->len; i++)
    if (session->input.size || g_array_index(pointers, PointerArgument, i).parameter->is_read)
      return;
  for (unsigned i = 0; i < pointers->len; i++) {
    const PointerArgument *pointer = &g_array_index(pointers, PointerArgument, i);
    Buffer *buffer = pointer->buffer;
    if (!buffer || buffer->is_freed || !pointer->parameter->is_written)
      continue;
    int64_t length = (int64_t)MIN(buffer->size / type_size(buffer->type), SETUP_MAX_N + 1);
    g_autofree Cell *cells = g_new(Cell, length);
    memory_read_cells(session->execution->memory, NULL, buffer->address, buffer->type, length,
                      cells);
    int64_t written = 0;
    while (written < length && summary_kind(cells[written].summary) == SUMMARY_CONSTANT)
      written++;
    note_filling(session, buffer->address, written * type_size(buffer->type));
  }
}

static bool is_all_zeros(Session *session, Range range)
{
  enum { SAMPLE_BYTES = 4096 };
  static const uint8_t zeros[SAMPLE_BYTES];
  uint8_t sample[SAMPLE_BYTES];
  uint64_t size = MIN(range.size, SAMPLE_BYTES);
  memory_read(session->execution->memory, NULL, range.address, size, sample);
  return memcmp(sample, zeros, size) == 0;
}

/* Among copies of one size, the input is one that the kernel reads, and better if not blank. */
static uint64_t score_input(Session *session, const Buffer *buffer, const GArray *pointers)
{
  if (!buffer || buffer->is_freed || !buffer->filled.size)
    return 0;
  bool is_passed = false;
  bool is_read = buffer->kind == BUFFER_SYMBOL && buffer->is_typed;
  for (unsigned i = 0; i < pointers->len; i++) {
    const PointerArgument *pointer = &g_array_index(pointers, PointerArgument, i);
    const Parameter *parameter = pointer->parameter;
    if (pointer->buffer != buffer || !parameter->is_pointer)
      continue;
    is_passed = true;
    is_read |= parameter->is_read || !parameter->is_written;
  }
  /* A copy may wait for a later kernel. Managed memory is sent unasked, and may be for none. */
  if (!is_read && (is_passed || buffer->kind == BUFFER_MANAGED))
    return 0;
  return (buffer->filled.size * 4) + (is_all_zeros(session, buffer->filled) ? 0 : 2) + is_read;
}

void buffers_choose_input(Session *session, const GArray *pointers)
{
  const Buffer *best = NULL;
  uint64_t best_score = 0;
  for (unsigned id = 0; !session->input.size && !session->error && id < session->buffers->len;
       id++) {
    const Buffer *buffer = g_ptr_array_index(session->buffers, id);
    uint64_t score = score_input(session, buffer, pointers);
    if (score > best_score) {
      best = buffer;
      best_score = score;
    }
  }
  if (best_score % 2 == 0 || best->filled.size / type_size(best->type) > SUMMARY_FIELD_MAX ||
      !hurry_admits_input(session, best->filled.size / type_size(best->type)))
    return;
  session->input = best->filled;
  session_perform(session,
                  (Call){.kind = CALL_MARK_INPUT,
                         .address = best->filled.address,
                         .size = best->filled.size,
                         .type = best->type},
                  NULL);
}

/* Which buffer is the output is only known at the end, after the first run has recorded it. */
void buffers_mark_output(Session *session)
{
  const Execution *execution = session->execution;
  for (unsigned id = session->buffers->len; id-- > 0;)
    look_for_unread_output(session, session->buffers->pdata[id]);
  if (!session->output || address_offset(execution->output.address) != 0)
    return;
  for (unsigned i = 0; i < session->calls->len; i++) {
    Call *call = &g_array_index(session->calls, Call, i);
    call->is_output |= call->kind == CALL_ALLOCATE && call->address == session->output->address;
  }
  uint32_t id = address_array(session->output->address);
  Watched *watched = execution->recording ? recording_array(execution->recording, id) : NULL;
  if (watched)
    watched->region.is_output = true;
}
