/* Keeps a block's log, and reads its arrays back from the device after each pass. */
#include "engine/recording.h"

#include <string.h>

enum { MAX_SNAPSHOT_BYTES = 16 << 20 };

Watched *recording_array(const Recording *recording, uint32_t id)
{
  for (unsigned i = 0; i < recording->arrays->len; i++)
    if (g_array_index(recording->arrays, Watched, i).id == id)
      return &g_array_index(recording->arrays, Watched, i);
  return NULL;
}

static uint64_t kept_address(const Watched *array)
{
  return address_of(array->id, array->kept_from * type_size(array->region.type));
}

/* Of a long array, the part is kept that lies where the block lies in its grid. */
static Watched *watch(Recording *recording, uint32_t id)
{
  Watched *known = recording_array(recording, id);
  if (known)
    return known;
  Watched array = {.id = id, .region = *memory_region(recording->memory, id)};
  Mapped mapped = array.region.mapping.mapped;
  int64_t length = region_length(&array.region);
  if (mapped == MAPPED_GLOBAL || mapped == MAPPED_SHARED)
    array.kept_count = MIN(length, TRACE_MAX_ARRAY_CELLS);
  int64_t start = (int64_t)(recording->position * (double)length) - (TRACE_MAX_ARRAY_CELLS / 2);
  array.kept_from = array.kept_count ? CLAMP(start, 0, length - array.kept_count) : 0;
  array.initial = g_new0(Cell, array.kept_count);
  if (mapped == MAPPED_GLOBAL)
    memory_read_cells(recording->memory, NULL, kept_address(&array), array.region.type,
                      array.kept_count, array.initial);
  g_array_append_val(recording->arrays, array);
  return recording_array(recording, id);
}

static void watched_clear(void *data)
{
  g_free(((Watched *)data)->initial);
}

static void snapshot_clear(void *data)
{
  g_bytes_unref(((Snapshot *)data)->bytes);
}

Recording *recording_new(Memory *memory, const Kernel *kernel, const LaunchContext *context,
                         const Thread *first_thread, int32_t launch, int64_t block)
{
  const uint32_t *grid = context->grid_size;
  Recording *recording = g_new(Recording, 1);
  *recording = (Recording){
      .kernel = kernel,
      .launch = launch,
      .block = block,
      .thread_count = context->block_size[0] * context->block_size[1] * context->block_size[2],
      .context = *context,
      .entries = g_array_new(FALSE, FALSE, sizeof(Recorded)),
      .arrays = g_array_new(FALSE, FALSE, sizeof(Watched)),
      .snapshots = g_array_new(FALSE, FALSE, sizeof(Snapshot)),
      .memory = memory,
      .arena = first_thread->shared,
      .position = ((double)block + 0.5) / ((double)grid[0] * grid[1] * grid[2])};
  memcpy(recording->block_index, first_thread->block_index, sizeof recording->block_index);
  g_array_set_clear_func(recording->arrays, watched_clear);
  g_array_set_clear_func(recording->snapshots, snapshot_clear);

  for (unsigned i = 0; i < kernel->parameters->len; i++) {
    uint64_t address = 0;
    if (kernel_parameter(kernel, i)->is_pointer)
      memcpy(&address, context->arguments + kernel_parameter(kernel, i)->offset, sizeof address);
    if (memory_find(memory, address))
      watch(recording, address_array(address));
  }
  for (Site site = kernel->first_op; site < kernel->end_op; site++) {
    const Op *op = program_op(memory->program, site);
    if (op->code == OP_ADDRESS &&
        program_declared(memory->program, op->which)->space != SPACE_LOCAL)
      watch(recording, op->which);
  }
  return recording;
}

void recording_free(Recording *recording)
{
  g_array_unref(recording->entries);
  g_array_unref(recording->arrays);
  g_array_unref(recording->snapshots);
  g_free(recording);
}

void recording_add(Recording *recording, uint32_t pass, const Thread *thread, const LogEntry *log)
{
  unsigned first = recording->entries->len;
  recording->is_truncated |=
      first + thread->logged > MAX_RECORDED_ENTRIES || pass > MAX_RECORDED_PASSES;
  if (recording->is_truncated || !thread->logged)
    return;
  g_array_set_size(recording->entries, first + thread->logged);
  for (uint32_t i = 0; i < thread->logged; i++) {
    g_array_index(recording->entries, Recorded, first + i) =
        (Recorded){log[i], pass, thread->number, i ? SPLIT_NEVER : recording->next_split};
    if (log[i].kind > LOG_STORE || !memory_find(recording->memory, log[i].address))
      continue;
    Watched *array = watch(recording, address_array(log[i].address));
    array->is_touched = true;
    array->is_dirty |= log[i].kind == LOG_STORE;
  }
  recording->next_split = SPLIT_NEVER;
}

void recording_end_pass(Recording *recording, uint32_t pass)
{
  for (unsigned i = 0; i < recording->arrays->len && !recording->is_truncated; i++) {
    Watched *array = &g_array_index(recording->arrays, Watched, i);
    size_t size = array->kept_count * type_size(array->region.type);
    if (!size || !(array->is_dirty || array->region.mapping.mapped == MAPPED_SHARED))
      continue;
    void *bytes = g_malloc0(size);
    memory_read(recording->memory, recording->arena, kept_address(array), size, bytes);
    Snapshot snapshot = {pass, array->id, g_bytes_new_take(bytes, size)};
    g_array_append_val(recording->snapshots, snapshot);
    array->is_dirty = false;
    recording->snapshot_bytes += size;
  }
  recording->is_truncated |= recording->snapshot_bytes > MAX_SNAPSHOT_BYTES;
}
