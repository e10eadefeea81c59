/* Allocating and freeing. */
#include "host/cudart/session.h"

#include <inttypes.h>

static void tell_failed_allocation(const Session *session, Finding *finding)
{
  const HostCall *row = session_row(session);
  uint64_t asked = row->bytes_asked;
  Trace *trace = session->trace;
  finding->array = session->names[0];
  finding->title = trace_printf(trace, "%s fails, so %s is null", row->name,
                                finding->array ? finding->array : "its pointer");
  finding->detail = trace_printf(trace, "It asks for %s bytes, and the %s has %s free.",
                                 session_number(session, asked), row->room,
                                 session_number(session, row->bytes_available));
  uint64_t whole = session->execution->platform.model->memory_bytes;
  if (asked == INT64_MAX) {
    finding->detail = "The size is negative, or has overflowed.";
  } else if (asked > whole && asked % whole == 0) {
    finding->cause = trace_printf(trace,
                                  "That is exactly %" PRIu64 " times the whole card: its size in "
                                  "bytes may have been taken for a count of elements.",
                                  asked / whole);
  } else if (asked <= whole && session->allocated_bytes) {
    finding->cause = trace_printf(trace, "Earlier allocations still hold %s bytes.",
                                  session_number(session, session->allocated_bytes));
  }
}

static uint64_t free_bytes(const Session *session)
{
  uint64_t whole = session->execution->platform.model->memory_bytes;
  return whole - MIN(session->allocated_bytes, whole);
}

static CudaError refuse_allocation(Session *session, uint64_t holder)
{
  Finding *finding = session_report(session, FINDING_ALLOCATION_FAILED, NULL);
  if (finding)
    tell_failed_allocation(session, finding);
  session->failed_allocation = session_cause(session);
  session_answer(session, holder, &(uint64_t){0}, sizeof(uint64_t));
  return CUDA_OUT_OF_MEMORY;
}

/* A buffer is lost if its pointer is overwritten while it still points there. */
static void note_lost(Session *session, uint64_t holder)
{
  uint64_t old = 0;
  process_fetch(session->process, holder, &old, sizeof old);
  Buffer *buffer = address_array(old) ? buffer_at(session, old) : buffer_at_host(session, old);
  if (buffer && buffer->holder == holder && !buffer->is_freed)
    buffer->lost_line = session->line;
}

static CudaError allocate(Session *session, BufferKind kind, uint64_t holder, uint64_t size)
{
  HostCall *row = session_row(session);
  const char *name = session->names[0];
  row->text = trace_printf(session->trace, "%s bytes%s%s", session_number(session, size),
                           name ? " for " : "", name ? name : "");
  row->bytes_asked = (int64_t)MIN(size, INT64_MAX);
  row->bytes_available = (int64_t)free_bytes(session);
  row->room = session->execution->platform.model->name;
  if (!holder || !size)
    return session_answer(session, holder, &(uint64_t){0}, sizeof(uint64_t));
  uint64_t host = kind == BUFFER_DEVICE ? 0 : process_map(session->process, size, false);
  if (kind != BUFFER_DEVICE && !host) {
    row->bytes_available = (int64_t)MIN(size - 1, (uint64_t)SANDBOX_MEMORY_GIB << 30);
    row->room = "host, under Upsweep's cap,";
  }
  if (kind == BUFFER_DEVICE ? size > free_bytes(session) : !host)
    return refuse_allocation(session, holder);

  note_lost(session, holder);
  Buffer *buffer = buffer_add(session, kind, size, name);
  buffer->host = host;
  buffer->holder = holder;
  return session_answer(session, holder, host ? &buffer->host : &buffer->address, sizeof host);
}

CudaError api_malloc(Session *session, const uint64_t *values)
{
  return allocate(session, BUFFER_DEVICE, values[0], values[1]);
}

CudaError api_malloc_managed(Session *session, const uint64_t *values)
{
  return allocate(session, BUFFER_MANAGED, values[0], values[1]);
}

CudaError api_malloc_host(Session *session, const uint64_t *values)
{
  return allocate(session, BUFFER_PINNED, values[0], values[1]);
}

static Buffer *find_for_free(Session *session, uint64_t address)
{
  Buffer *buffer =
      address_array(address) ? buffer_at(session, address) : buffer_at_host(session, address);
  const char *known = buffer ? buffer->name : "";
  session_row(session)->text = session->names[0] ? session->names[0] : known;
  return buffer;
}

/* NULL if there is nothing against it. */
static const char *why_not_free(const Session *session, const Buffer *buffer, uint64_t address,
                                bool is_pinned)
{
  if (!buffer || buffer->kind == BUFFER_SYMBOL)
    return is_pinned ? "It did not come from cudaMallocHost or cudaHostAlloc."
                     : "It did not come from cudaMalloc.";
  if (buffer->is_freed)
    return trace_printf(session->trace, "It was already freed on line %u.", buffer->freed_line);
  if (is_pinned != (buffer->kind == BUFFER_PINNED))
    return is_pinned ? "It is device memory: use cudaFree."
                     : "It is pinned host memory: use cudaFreeHost.";
  int64_t offset = (int64_t)(address - (buffer->host ? buffer->host : buffer->address));
  return offset ? trace_printf(session->trace,
                               "It points %" PRId64 " bytes from the start of what line %u "
                               "allocated.",
                               offset, buffer->line)
                : NULL;
}

static void report_bad_free(Session *session, const char *cause)
{
  const HostCall *row = session_row(session);
  Finding *finding = session_report(session, FINDING_BAD_FREE, NULL);
  if (!finding)
    return;
  finding->array = *row->text ? row->text : NULL;
  finding->title = trace_printf(session->trace, "%s can't free %s", row->name,
                                finding->array ? finding->array : "this pointer");
  finding->cause = cause;
}

static CudaError release(Session *session, uint64_t address, bool is_pinned)
{
  Buffer *buffer = find_for_free(session, address);
  if (!address)
    return CUDA_OK;
  const char *objection = why_not_free(session, buffer, address, is_pinned);
  if (!objection) {
    buffer_release(session, buffer);
    return CUDA_OK;
  }
  report_bad_free(session, objection);
  if (buffer)
    buffer->spoiler = session_cause(session);
  return CUDA_INVALID_VALUE;
}

CudaError api_free(Session *session, const uint64_t *values)
{
  return release(session, values[0], false);
}

CudaError api_free_host(Session *session, const uint64_t *values)
{
  return release(session, values[0], true);
}

CudaError api_libc_free(Session *session, const uint64_t *values)
{
  Buffer *buffer = find_for_free(session, values[0]);
  report_bad_free(session, "It is device memory, on which free and delete crash: use cudaFree.");
  if (buffer)
    buffer->spoiler = session_cause(session);
  return CUDA_OK;
}

CudaError api_memory_info(Session *session, const uint64_t *values)
{
  const int64_t *whole = &session->execution->platform.model->memory_bytes;
  session_answer(session, values[0], &(uint64_t){free_bytes(session)}, sizeof(uint64_t));
  session_answer(session, values[1], whole, sizeof *whole);
  return CUDA_OK;
}

/* Answers with a cudaMemoryType, and device 0. */
CudaError api_pointer_kind(Session *session, const uint64_t *values)
{
  static const int32_t types[] = {
      [BUFFER_PINNED] = 1, [BUFFER_DEVICE] = 2, [BUFFER_SYMBOL] = 2, [BUFFER_MANAGED] = 3};
  const Buffer *buffer =
      address_array(values[1]) ? buffer_at(session, values[1]) : buffer_at_host(session, values[1]);
  int32_t answer[2] = {buffer && !buffer->is_freed ? types[buffer->kind] : 0, 0};
  return session_answer(session, values[0], answer, sizeof answer);
}

/* A __device__ variable has a stand-in on the host, whose address names it. Values: that
 * address, the symbol and its length, the size, and whether it is __managed__. */
CudaError api_register_variable(Session *session, const uint64_t *values)
{
  const Program *program = session->execution->platform.program;
  g_autofree char *symbol = api_fetch_symbol(session, values[1], values[2]);
  Buffer *buffer = NULL;
  for (uint32_t id = 1; symbol && !buffer && id < program->declared->len; id++) {
    const Declared *array = program_declared(program, id);
    if (!array->contents || g_strcmp0(array->symbol, symbol) != 0 || session->buffers->pdata[id])
      continue;
    buffer = session->buffers->pdata[id] = g_new(Buffer, 1);
    *buffer = (Buffer){.kind = BUFFER_SYMBOL,
                       .address = address_of(id, 0),
                       .size = array->size,
                       .name = trace_keep(session->trace, array->name),
                       .is_typed = true,
                       .type = array->type};
    g_ptr_array_add(session->shared, buffer);
  }
  if (!buffer && values[3] <= free_bytes(session)) { /* no kernel names it */
    HostExtent variable = process_describe(session->process, values[0]);
    buffer =
        buffer_add(session, BUFFER_SYMBOL, values[3], trace_keep(session->trace, variable.name));
    session_perform(
        session, (Call){.kind = CALL_FILL, .address = buffer->address, .size = buffer->size}, NULL);
  }
  if (buffer)
    buffer->host = values[0];
  if (buffer && values[4])
    mirror_variable(session, buffer);
  return CUDA_OK;
}

CudaError api_symbol_address(Session *session, const uint64_t *values)
{
  const Buffer *buffer = buffer_at_host(session, values[1]);
  if (!buffer || buffer->kind != BUFFER_SYMBOL)
    return CUDA_INVALID_SYMBOL;
  return session_answer(session, values[0], &buffer->address, sizeof buffer->address);
}
