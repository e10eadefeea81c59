/* Carries out calls: memory here, and launches through the scheduler. */
#include "engine/execution.h"

#include "base/error.h"
#include "check/access.h"
#include "engine/scheduler.h"

#include <string.h>

enum { RANDOM_SEED = 1, READ_CHUNK = 1 << 16 };

Execution *execution_new(const Platform *platform, const Plan *plan)
{
  Execution *execution = g_new(Execution, 1);
  Memory *memory = memory_new(platform->device, platform->program);
  *execution = (Execution){.platform = *platform,
                           .plan = *plan,
                           .memory = memory,
                           .faults = faults_new(memory, plan->view),
                           .launches = g_array_new(FALSE, TRUE, sizeof(Launch)),
                           .handoffs = g_array_new(FALSE, FALSE, sizeof(Handoff)),
                           .printed = g_string_new(NULL)};
  return execution;
}

void execution_free(Execution *execution)
{
  g_clear_pointer(&execution->recording, recording_free);
  faults_free(execution->faults);
  memory_free(execution->memory);
  g_array_unref(execution->launches);
  g_array_unref(execution->handoffs);
  g_string_free(execution->printed, TRUE);
  g_free(execution->input.cells);
  g_free(execution->output.cells);
  g_free(execution);
}

static void take_values(Execution *execution, const Call *call, Values *values)
{
  g_free(values->cells);
  int64_t length = (int64_t)(call->size / type_size(call->type));
  *values = (Values){call->type, length, call->address, g_new(Cell, length)};
  memory_read_cells(execution->memory, NULL, call->address, call->type, length, values->cells);
}

/* Floats get fractions, so that a detour through an integer shows. All stay small and positive, in
 * case the kernel counts with them. */
static void write_random(Execution *execution, const Call *call, uint64_t address)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(RANDOM_SEED);
  unsigned size = type_size(call->type);
  g_autofree uint8_t *bytes = g_malloc0(call->size + 1);
  for (uint64_t at = 0; at + size <= call->size; at += size) {
    double number = g_rand_int_range(random, 4, 400) / 4.0;
    uint64_t bits = value_from_double(call->type, number);
    memcpy(bytes + at, &bits, size);
  }
  memory_write(execution->memory, address, bytes, call->size, 0);
}

static bool holds_same(Memory *memory, uint64_t address, const uint8_t *input, uint64_t size)
{
  uint8_t chunk[4096];
  for (uint64_t at = 0; at < size; at += sizeof chunk) {
    memory_read(memory, NULL, address + at, MIN(size - at, sizeof chunk), chunk);
    if (memory->device->error || memcmp(chunk, input + at, MIN(size - at, sizeof chunk)) != 0)
      return false;
  }
  return true;
}

/* Programs with two buffers often start both as the input, by a second upload or a copy. */
static void mark_input(Execution *execution, const Call *call)
{
  Memory *memory = execution->memory;
  g_autofree uint8_t *input = g_malloc0(call->size + 1);
  memory_read(memory, NULL, call->address, call->size, input);
  bool is_blank = input[0] == 0 && memcmp(input, input + 1, call->size) == 0;
  for (uint32_t id = 1; id < memory->regions->len; id++) {
    const Mapping *mapping = &memory_region(memory, id)->mapping;
    bool is_own = id == address_array(call->address);
    uint64_t address = is_own ? call->address : address_of(id, 0);
    if (!is_own &&
        (is_blank || id < calls_first_buffer(memory->program) || mapping->mapped != MAPPED_GLOBAL ||
         mapping->size < call->size || !holds_same(memory, address, input, call->size)))
      continue;
    if (execution->plan.randomize_input)
      write_random(execution, call, address);
    memory_mark_input(memory, address, call->type, (int64_t)(call->size / type_size(call->type)));
  }
  take_values(execution, call, &execution->input);
}

/* Whatever goes back to the host is a result, so an undefined value in it has mattered. */
static void check_results(Execution *execution, const Cell *cells, int64_t count)
{
  Site latest = 0;
  for (int64_t i = 0; i < count; i++) {
    Site source = summary_uninitialized_site(cells[i].summary);
    if (!source || source == latest)
      continue;
    Occurrence where = {
        .launch = (int32_t)execution->launches->len - 1, .block = NONE, .thread = NONE};
    check_undefined_use(execution->faults, source, USE_RESULT, &where);
    latest = source;
  }
}

static void read_back(Execution *execution, const Call *call, void *read_into)
{
  if (read_into)
    memory_read(execution->memory, NULL, call->address, call->size, read_into);
  if (call->is_output) {
    take_values(execution, call, &execution->output);
    check_results(execution, execution->output.cells, execution->output.length);
    return;
  }
  ScalarType type = memory_find(execution->memory, call->address)->type;
  int64_t count = (int64_t)(call->size / type_size(type));
  g_autofree Cell *cells = g_new(Cell, MIN(count, READ_CHUNK));
  for (int64_t first = 0; first < count; first += READ_CHUNK) {
    int64_t length = MIN(count - first, READ_CHUNK);
    memory_read_cells(execution->memory, NULL, call->address + (first * type_size(type)), type,
                      length, cells);
    check_results(execution, cells, length);
  }
}

static bool refuse_if_invalid(Execution *execution, const Call *call, Launch *launch)
{
  int64_t shared = call->shared_bytes;
  if (shared >= 0 && shared < INT64_MAX / 2)
    shared += (int64_t)call->kernel->static_shared_bytes;
  char *reason = NULL;
  GpuModel model = *execution->platform.model;
  model.max_shared_bytes = MAX(model.max_shared_bytes, call->shared_limit);
  LaunchField field = gpu_model_refuses(&model, call->grid, call->block, shared, &reason);
  if (field == FIELD_NONE)
    return false;
  Occurrence occurrence = {.launch = (int32_t)execution->launches->len - 1,
                           .block = NONE,
                           .thread = NONE,
                           .value = call->line ? call->line : call->kernel->line};
  Fault *fault =
      faults_add(execution->faults, FINDING_INVALID_LAUNCH, VARIANT_PLAIN, &occurrence, NULL);
  if (fault->reason) {
    g_free(reason);
  } else {
    fault->field = field;
    fault->reason = reason;
  }
  launch->refused = execution->is_incomplete = true;
  return true;
}

static const Code *code_for(const Platform *platform, const Kernel *kernel)
{
  Code *code = g_hash_table_lookup(platform->codes, kernel);
  if (code)
    return code;
  code = g_new0(Code, 1);
  platform->device->load(platform->device, platform->program, kernel, code);
  if (platform->device->error) {
    platform->device->unload(code);
    g_free(code);
    return NULL;
  }
  g_hash_table_insert(platform->codes, (void *)kernel, code);
  return code;
}

static void launch_kernel(Execution *execution, const Call *call)
{
  GError **error = &execution->platform.device->error;
  if (call->kernel->refusal) {
    *error = g_error_copy(call->kernel->refusal);
    return;
  }
  Launch launch = {.kernel = call->kernel->name,
                   .grid = call->grid,
                   .block = call->block,
                   .shared_bytes = call->shared_bytes};
  g_array_append_val(execution->launches, launch);
  Launch *kept = &g_array_index(execution->launches, Launch, execution->launches->len - 1);
  execution->faults->kernel = call->kernel;
  if (refuse_if_invalid(execution, call, kept))
    return;
  if (dim3_volume(call->grid) > MAX_LAUNCH_THREADS / dim3_volume(call->block)) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
                "Upsweep runs at most %d threads a launch, and this one has %.0f.",
                MAX_LAUNCH_THREADS,
                (double)dim3_volume(call->grid) * (double)dim3_volume(call->block));
    return;
  }
  const Code *code = code_for(&execution->platform, call->kernel);
  if (code)
    scheduler_launch(execution, call, code, kept);
}

static void fill(Execution *execution, const Call *call)
{
  g_autofree void *bytes = g_malloc(call->size + 1);
  memset(bytes, call->filler, call->size);
  memory_write(execution->memory, call->address, bytes, call->size,
               summary_make(SUMMARY_CONSTANT, 0, 0));
}

static void perform(Execution *execution, const Call *call, void *read_into)
{
  Memory *memory = execution->memory;
  switch (call->kind) {
  case CALL_ALLOCATE:
    memory_allocate(memory, address_array(call->address), call->size);
    memory_find(memory, call->address)->is_output = call->is_output;
    break;
  case CALL_FREE:
    memory_release(memory, address_array(call->address));
    break;
  case CALL_WRITE:
    execution->ends_on_host = call->is_derived;
    memory_write(memory, call->address, g_bytes_get_data(call->bytes, NULL),
                 g_bytes_get_size(call->bytes),
                 summary_make(call->is_derived ? SUMMARY_UNKNOWN : SUMMARY_CONSTANT, 0, 0));
    break;
  case CALL_FILL:
    fill(execution, call);
    break;
  case CALL_COPY:
    memory_copy(memory, call->address, call->from, call->size);
    break;
  case CALL_MARK_INPUT:
    mark_input(execution, call);
    break;
  case CALL_LAUNCH:
    execution->ends_on_host = false;
    execution->is_incomplete |= execution->is_halted;
    if (!execution->is_halted)
      launch_kernel(execution, call);
    break;
  case CALL_READ:
    read_back(execution, call, read_into);
    break;
  }
}

bool execution_call(Execution *execution, const Call *call, void *read_into, GError **error)
{
  Device *device = execution->platform.device;
  if (!device->error)
    perform(execution, call, read_into);
  int32_t next_launch = (int32_t)execution->launches->len;
  if (!device->error && execution->recording && view_has(execution->plan.view, next_launch, NONE))
    recording_add_host_call(execution->recording, call);
  if (!device->error)
    return true;
  g_propagate_error(error, g_steal_pointer(&device->error));
  return false;
}

Execution *execution_run(const Platform *platform, const Plan *plan, const GArray *calls,
                         GError **error)
{
  g_autoptr(Execution) execution = execution_new(platform, plan);
  for (unsigned i = 0; i < calls->len && !(plan->stop_after_view && execution->is_halted); i++)
    if (!execution_call(execution, &g_array_index(calls, Call, i), NULL, error))
      return NULL;
  return g_steal_pointer(&execution);
}
