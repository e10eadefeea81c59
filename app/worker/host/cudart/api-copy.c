/* Copies and memset: each end is checked for its side, its life and its room. */
#include "host/cudart/session.h"

#include "host/cudart/budget.h"
#include "host/cudart/wrapper.h"

#include <inttypes.h>

/* cudaMemcpyKind: bit 0 says that the target is on the device, and bit 1 the source. */
enum { TO_DEVICE = 1, FROM_DEVICE = 2, DIRECTION_DEFAULT = 4 };
enum { NULL_REACH = 1 << 16 };

typedef struct {
  uint64_t address;
  const char *name;
  Buffer *buffer; /* nullable; managed and pinned memory counts as the host's */
  bool is_on_device, is_unmapped;
  int64_t room; /* from the address to its end; NONE if that is not known */
} End;

static int64_t room_in(uint64_t start, uint64_t size, uint64_t address)
{
  return address - start < size ? (int64_t)(size - (address - start)) : 0;
}

static End examine(Session *session, uint64_t address, const char *name)
{
  End end = {address, name, .is_on_device = address_array(address) != 0, .room = NONE};
  end.buffer = end.is_on_device ? buffer_at(session, address) : buffer_at_host(session, address);
  if (end.buffer) {
    end.room = room_in(end.is_on_device ? end.buffer->address : end.buffer->host, end.buffer->size,
                       address);
    end.name = name ? name : end.buffer->name;
    /* Such memory reaches the engine with its first launch. */
    end.is_unmapped = end.is_on_device && end.buffer->host && end.buffer->kind != BUFFER_SYMBOL;
    return end;
  }
  HostExtent extent = process_describe(session->process, address);
  end.is_unmapped = end.is_on_device || extent.kind == EXTENT_UNMAPPED;
  if (extent.kind >= EXTENT_HEAP)
    end.room = room_in(extent.start, extent.size, address);
  if (!name)
    end.name = *extent.name ? trace_keep(session->trace, extent.name) : "host memory";
  return end;
}

static bool is_either_side(const End *end)
{
  return end->buffer && (end->buffer->kind == BUFFER_MANAGED || end->buffer->kind == BUFFER_PINNED);
}

static Finding *report(Session *session, FindingKind kind, const End *end, Incident *cause)
{
  Finding *finding = session_report(session, kind, cause);
  if (finding)
    finding->array = end->name;
  return finding;
}

static bool check_exists(Session *session, const End *end)
{
  Trace *trace = session->trace;
  const char *function = session_row(session)->name;
  bool is_null = end->address < NULL_REACH;
  if (end->buffer && end->buffer->is_freed) {
    Finding *finding = report(session, FINDING_USE_AFTER_FREE, end, NULL);
    if (finding) {
      finding->title = trace_printf(trace, "%s uses %s after it was freed", function, end->name);
      finding->cause = trace_printf(trace, "Line %u freed it.", end->buffer->freed_line);
    }
    return false;
  }
  if (!end->is_unmapped)
    return true;
  Finding *finding =
      report(session, FINDING_BAD_COPY, end, is_null ? session->failed_allocation : NULL);
  if (finding) {
    finding->title = trace_printf(trace, "%s is given %s, which %s", function, end->name,
                                  is_null ? "is null" : "points to no memory");
    finding->cause = "Nothing was allocated for it, or the allocation failed.";
  }
  return false;
}

static const char *explain_side(Session *session, const End *end, bool is_swapped)
{
  if (is_swapped)
    return "The two pointers are the wrong way round, or the direction is: the target comes first.";
  if (end->buffer && end->buffer->kind == BUFFER_SYMBOL && !end->is_on_device)
    return "On the host, a __device__ variable is only a name: use cudaMemcpyToSymbol or "
           "cudaMemcpyFromSymbol.";
  uint64_t held = 0;
  if (!end->is_on_device && end->room == sizeof held &&
      process_fetch(session->process, end->address, &held, sizeof held) && address_array(held))
    return "This is the address of a pointer, not the pointer: drop the &.";
  return NULL;
}

static bool fits_side(const End *end, bool on_device)
{
  return is_either_side(end) || end->is_on_device == on_device;
}

static bool check_side(Session *session, const End *end, bool on_device, bool is_swapped)
{
  if (fits_side(end, on_device))
    return true;
  wrapper_note_host_use(session, end->buffer);
  Finding *finding = report(session, FINDING_BAD_COPY, end, NULL);
  if (finding) {
    finding->title =
        trace_printf(session->trace, "%s takes %s for %s memory, and it is not",
                     session_row(session)->name, end->name, on_device ? "device" : "host");
    finding->cause = explain_side(session, end, is_swapped);
  }
  return false;
}

static void tell_overrun(Session *session, Finding *finding, const End *end, uint64_t size)
{
  Trace *trace = session->trace;
  uint64_t room = end->room;
  finding->title =
      trace_printf(trace, "%s runs past the end of %s", session_row(session)->name, end->name);
  finding->detail =
      trace_printf(trace, "It moves %s bytes, and %s has room for %s.",
                   session_number(session, size), end->name, session_number(session, room));
  const char *times = room && size % room == 0
                          ? trace_printf(trace, "That is %" PRIu64 " times too many. ", size / room)
                          : "";
  if (end->buffer && end->buffer->line)
    finding->cause = trace_printf(trace, "%sLine %u allocated %s bytes.", times, end->buffer->line,
                                  session_number(session, end->buffer->size));
  else if (!end->buffer)
    finding->cause = trace_printf(trace,
                                  "%sCUDA can't see where host memory ends, so it goes on into "
                                  "whatever comes next, or crashes.",
                                  times);
}

/* Returns false if CUDA would notice. Where it would not, `size` is cut to fit. */
static bool check_room(Session *session, const End *end, uint64_t *size)
{
  HostCall *row = session_row(session);
  if (end->room != NONE && (!row->room || end->room < row->bytes_available)) {
    row->bytes_asked = (int64_t)MIN(MAX(*size, (uint64_t)row->bytes_asked), INT64_MAX);
    row->bytes_available = end->room;
    row->room = end->name;
  }
  if (end->room == NONE || *size <= (uint64_t)end->room)
    return true;
  Finding *finding = report(session, FINDING_BAD_COPY, end, NULL);
  if (finding)
    tell_overrun(session, finding, end, *size);
  *size = end->room;
  return !end->buffer;
}

static bool check_ends(Session *session, const End *to, const End *from, uint64_t direction,
                       uint64_t *size)
{
  bool to_device = direction == DIRECTION_DEFAULT ? to->is_on_device : direction & TO_DEVICE;
  bool from_device = direction == DIRECTION_DEFAULT ? from->is_on_device : direction & FROM_DEVICE;
  bool is_swapped =
      to_device != from_device && !fits_side(to, to_device) && !fits_side(from, from_device);
  /* The device's end comes first, since there CUDA refuses the whole copy. */
  const End *first = to->buffer ? to : from;
  return check_exists(session, to) && check_exists(session, from) &&
         check_side(session, to, to_device, is_swapped) &&
         check_side(session, from, from_device, false) && check_room(session, first, size) &&
         check_room(session, first == to ? from : to, size);
}

static void move(Session *session, const End *to, const End *from, uint64_t size)
{
  if (to->is_on_device && from->is_on_device) {
    buffer_copy(session, to->address, from->address, size);
    return;
  }
  g_autofree void *bytes = g_try_malloc0(size);
  if (!bytes)
    return;
  if (from->is_on_device)
    buffer_read(session, from->address, size, bytes);
  else if (!process_fetch(session->process, from->address, bytes, size))
    return;
  if (to->is_on_device)
    buffer_write(session, to->address, g_bytes_new_take(g_steal_pointer(&bytes), size));
  else
    process_store(session->process, to->address, bytes, size);
}

static void note_outcome(const Session *session, const End *end, bool is_good)
{
  if (!end->is_on_device || !end->buffer)
    return;
  end->buffer->is_used |= is_good;
  if (session->cause)
    end->buffer->spoiler = session_cause(session);
}

static CudaError copy(Session *session, End to, End from, uint64_t size, uint64_t direction)
{
  session_row(session)->text = trace_printf(session->trace, "%s bytes, %s → %s",
                                            session_number(session, size), from.name, to.name);
  if (direction > DIRECTION_DEFAULT) {
    Finding *finding = session_report(session, FINDING_BAD_COPY, NULL);
    if (finding)
      finding->title = "The copy's direction is no cudaMemcpyKind";
    return CUDA_INVALID_DIRECTION;
  }
  if (!size)
    return CUDA_OK;
  bool is_good = check_ends(session, &to, &from, direction, &size);
  note_outcome(session, &to, is_good);
  note_outcome(session, &from, is_good);
  if (!is_good)
    return CUDA_INVALID_VALUE;
  /* Nothing that a dead kernel left behind is a result. */
  if (!session->pending.code && hurry_admits_copy(session, size))
    move(session, &to, &from, size);
  return CUDA_OK;
}

CudaError api_copy(Session *session, const uint64_t *values)
{
  End to = examine(session, values[0], session->names[0]);
  return copy(session, to, examine(session, values[1], session->names[1]), values[2], values[3]);
}

CudaError api_library_copy(Session *session, const uint64_t *values)
{
  session->is_library = true;
  CudaError code =
      api_copy(session, (uint64_t[]){values[0], values[1], values[2], DIRECTION_DEFAULT});
  session->is_library = false;
  return code;
}

/* Values: target, source, size, offset into the symbol, direction. */
static CudaError copy_symbol(Session *session, const uint64_t *values, unsigned symbol_end)
{
  uint64_t addresses[] = {values[0], values[1]};
  const Buffer *buffer = buffer_at_host(session, values[symbol_end]);
  if (!buffer || buffer->kind != BUFFER_SYMBOL) {
    Finding *finding = session_report(session, FINDING_BAD_COPY, NULL);
    if (finding) {
      finding->array = session->names[symbol_end];
      finding->title = trace_printf(session->trace, "%s is given no __device__ variable",
                                    session_row(session)->name);
      finding->cause = "Pass the variable itself: not its address, its name in quotes, or a "
                       "pointer from cudaMalloc.";
    }
    return CUDA_INVALID_SYMBOL;
  }
  addresses[symbol_end] = buffer->address + MIN(values[3], buffer->size);
  End to = examine(session, addresses[0], session->names[0]);
  return copy(session, to, examine(session, addresses[1], session->names[1]), values[2], values[4]);
}

CudaError api_copy_to_symbol(Session *session, const uint64_t *values)
{
  return copy_symbol(session, values, 0);
}

CudaError api_copy_from_symbol(Session *session, const uint64_t *values)
{
  return copy_symbol(session, values, 1);
}

CudaError api_fill(Session *session, const uint64_t *values)
{
  End to = examine(session, values[0], session->names[0]);
  uint8_t filler = (uint8_t)values[1];
  uint64_t size = values[2];
  session_row(session)->text = trace_printf(session->trace, "%s bytes of %u → %s",
                                            session_number(session, size), filler, to.name);
  if (!size)
    return CUDA_OK;
  bool is_good = check_exists(session, &to) && check_side(session, &to, true, false) &&
                 check_room(session, &to, &size);
  note_outcome(session, &to, is_good);
  if (!is_good)
    return CUDA_INVALID_VALUE;
  if (to.is_on_device) {
    if (size >= to.buffer->filled.size)
      to.buffer->filled = (Range){0};
    session_perform(
        session, (Call){.kind = CALL_FILL, .address = to.address, .size = size, .filler = filler},
        NULL);
  } else {
    g_autofree void *bytes = memset(g_malloc(size), filler, size);
    process_store(session->process, to.address, bytes, size);
  }
  return CUDA_OK;
}
