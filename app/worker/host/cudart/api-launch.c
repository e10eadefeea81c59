/* Launches: gathers the arguments, applies overrides, and notes what came of it. */
#include "host/cudart/session.h"

#include "base/error.h"
#include "host/cudart/budget.h"
#include "setup/expression.h"
#include "setup/host-setup.h"

#include <inttypes.h>

enum { ATTRIBUTE_MAX_DYNAMIC_SHARED = 8 };

CudaError api_register_kernel(Session *session, const uint64_t *values)
{
  const GPtrArray *kernels = session->execution->platform.program->kernels;
  g_autofree char *symbol = api_fetch_symbol(session, values[1], values[2]);
  for (unsigned i = 0; symbol && i < kernels->len; i++)
    if (g_str_equal(((Kernel *)kernels->pdata[i])->symbol, symbol))
      g_hash_table_insert(session->kernels, (void *)values[0], kernels->pdata[i]);
  return CUDA_OK;
}

CudaError api_kernel_attribute(Session *session, const uint64_t *values)
{
  Kernel *kernel = g_hash_table_lookup(session->kernels, (void *)values[0]);
  if (!kernel || values[1] != ATTRIBUTE_MAX_DYNAMIC_SHARED)
    return CUDA_OK;
  uint64_t bytes = (uint32_t)values[2] + kernel->static_shared_bytes;
  if (bytes > (uint64_t)session->execution->platform.model->max_shared_bytes_opt_in)
    return CUDA_INVALID_VALUE;
  g_hash_table_insert(session->shared_limits, kernel, (void *)bytes);
  return CUDA_OK;
}

static GBytes *fetch_arguments(Session *session, const Kernel *kernel, uint64_t list)
{
  uint8_t *bytes = g_malloc0(kernel->argument_bytes + 1);
  g_autofree uint64_t *places = g_new0(uint64_t, kernel->parameters->len + 1);
  process_fetch(session->process, list, places, kernel->parameters->len * sizeof *places);
  for (unsigned i = 0; i < kernel->parameters->len; i++) {
    const Parameter *parameter = kernel_parameter(kernel, i);
    process_fetch(session->process, places[i], bytes + parameter->offset, parameter->size);
  }
  mirror_translate(session, bytes, kernel->argument_bytes);
  return g_bytes_new_take(bytes, kernel->argument_bytes);
}

static void note_pointer(Session *session, LaunchNote *note, PointerArgument pointer)
{
  const Parameter *parameter = pointer.parameter;
  if (!parameter->is_pointer && !pointer.buffer)
    return;
  g_array_append_val(note->pointers, pointer);
  if (pointer.buffer) {
    pointer.buffer->is_used = true;
    pointer.buffer->is_reference &= !parameter->is_written;
    pointer.buffer->is_typed |= parameter->is_pointer;
    pointer.buffer->type = parameter->is_pointer ? parameter->type : pointer.buffer->type;
  } else if (pointer.value && !note->host_variable) {
    HostExtent extent = process_describe(session->process, pointer.value);
    note->host_variable = *extent.name ? trace_keep(session->trace, extent.name) : NULL;
  }
}

static LaunchNote *add_note(Session *session, const Call *call)
{
  LaunchNote *note = g_new(LaunchNote, 1);
  *note = (LaunchNote){.trail = {(int32_t)session->timeline->len - 1, NONE, NONE, false},
                       .pointers = g_array_new(FALSE, FALSE, sizeof(PointerArgument))};
  g_ptr_array_add(session->launches, note);
  const uint8_t *bytes = g_bytes_get_data(call->bytes, NULL);
  for (unsigned i = 0; i < call->kernel->parameters->len; i++) {
    PointerArgument pointer = {.parameter = kernel_parameter(call->kernel, i)};
    for (uint32_t at = 0; at + sizeof(uint64_t) <= pointer.parameter->size;
         at += sizeof(uint64_t)) {
      memcpy(&pointer.value, bytes + pointer.parameter->offset + at, sizeof pointer.value);
      pointer.buffer = buffer_at(session, pointer.value);
      note_pointer(session, note, pointer);
    }
  }
  return note;
}

static void apply_overrides(Session *session, LaunchNote *note, Call *call)
{
  const Setup *setup = session->setup;
  int64_t n = session->trace->run.padded_n;
  if (session->trace->run.n_is_fixed && session->input.size)
    n = session->execution->input.length;
  for (LaunchField field = FIELD_GRID; field <= FIELD_SHARED && !session->error; field++) {
    const char *text = host_setup_override(setup, (int32_t)session->launches->len - 1, field);
    note->overrides[field] = text;
    if (text && field == FIELD_SHARED)
      expression_evaluate(text, n, &call->shared_bytes, &session->error);
    else if (text)
      expression_evaluate_dim3(text, n, field == FIELD_GRID ? &call->grid : &call->block,
                               &session->error);
  }
}

static void append_size(GString *text, Dim3 size)
{
  if (size.y == 1 && size.z == 1)
    g_string_append_printf(text, "%" PRId64, size.x);
  else if (size.z == 1)
    g_string_append_printf(text, "(%" PRId64 ", %" PRId64 ")", size.x, size.y);
  else
    g_string_append_printf(text, "(%" PRId64 ", %" PRId64 ", %" PRId64 ")", size.x, size.y, size.z);
}

static void describe_launch(Session *session, const Call *call)
{
  g_autoptr(GString) text = g_string_new("<<<");
  append_size(text, call->grid);
  g_string_append(text, ", ");
  append_size(text, call->block);
  if (call->shared_bytes)
    g_string_append_printf(text, ", %" PRId64, call->shared_bytes);
  session_row(session)->name = trace_keep(session->trace, call->kernel->name);
  session_row(session)->text = trace_printf(session->trace, "%s>>>", text->str);
}

static CudaError run_launch(Session *session, Call call)
{
  const Execution *execution = session->execution;
  LaunchNote *note = add_note(session, &call);
  mirror_send(session, note->pointers);
  buffers_choose_input(session, note->pointers);
  apply_overrides(session, note, &call);
  describe_launch(session, &call);
  if (session->setback.cut_short) {
    call_clear(&call);
    return CUDA_OK;
  }
  session_perform(session, call, NULL);
  hurry_note_launch(session);
  if (session->error)
    return CUDA_OK;

  int32_t number = (int32_t)execution->launches->len - 1;
  session_row(session)->launch = number;
  session->cause = &note->trail;
  if (g_array_index(execution->launches, Launch, number).refused)
    return cuda_error_for_refusal(execution->platform.model, call.grid, call.block);
  const Fault *fatal = execution->faults->fatal;
  if (execution->is_over_budget)
    return CUDA_OK;
  if (!fatal) {
    buffers_note_generated(session, note->pointers);
    mirror_return(session);
    return CUDA_OK;
  }
  session->fatal_kind = fatal->kind;
  session->pending =
      (Failure){cuda_error_for_fault(execution->platform.model, fatal->kind), &note->trail};
  return CUDA_OK;
}

/* Values: the kernel, its arguments, grid and block by axis, and shared bytes. */
CudaError api_launch(Session *session, const uint64_t *values)
{
  Call call = {.kind = CALL_LAUNCH,
               .kernel = g_hash_table_lookup(session->kernels, (void *)values[0]),
               .grid = {(uint32_t)values[2], (uint32_t)values[3], (uint32_t)values[4]},
               .block = {(uint32_t)values[5], (uint32_t)values[6], (uint32_t)values[7]},
               .shared_bytes = (int64_t)values[8]};
  if (!call.kernel) {
    g_set_error(&session->error, UPSWEEP_ERROR, UPSWEEP_ERROR_UNSUPPORTED,
                "%s:%u: This launches a kernel that is neither in this file, nor in the .cu file "
                "of a header that declares it. #include its source.",
                session->setup->source.file, session->line);
    return CUDA_OK;
  }
  if (call.kernel->refusal) {
    session->error = g_error_copy(call.kernel->refusal);
    return CUDA_OK;
  }
  if (session->pending.code) {
    describe_launch(session, &call);
    session->cause = session->sticky.trail;
    return session->sticky.code;
  }
  call.shared_limit = (int64_t)g_hash_table_lookup(session->shared_limits, call.kernel);
  call.bytes = fetch_arguments(session, call.kernel, values[1]);
  if (!session->process->ending && hurry_admits_launch(session, &call))
    return run_launch(session, call);
  describe_launch(session, &call);
  call_clear(&call);
  return CUDA_OK;
}
