/* Compares each access with the earlier ones to its cells.
 *
 * Each cell remembers its last write and two other accesses. They are kept in three separate planes
 * of untouched pages, so an array that is only read, or only written, pays for one. */
#include "check/race.h"

typedef struct {
  uint32_t block; /* from 1; 0 if there has been no access */
  uint32_t clock;
  uint32_t value;     /* folded to 32 bits */
  uint32_t site : 20; /* from the kernel's first */
  uint32_t thread : 10;
  uint32_t is_write : 1;
  uint32_t was_uninitialized : 1;
} Access;

typedef struct {
  Access *writes, *reads, *more_reads;
} Planes;

struct Races {
  Faults *faults;
  Ordering *ordering;
  const Op *ops; /* from the kernel's first */
  Site first_op;
  unsigned shift;
  bool warps_in_lockstep;
  uint64_t arena_cells;
  Planes shared;
  Planes *global; /* by id */
  uint32_t global_count;
};

static Planes planes_new(uint64_t cells)
{
  Access *all = g_new0(Access, (3 * cells) + 1);
  return (Planes){all, all + cells, all + (2 * cells)};
}

Races *races_new(Faults *faults, Ordering *ordering, uint64_t arena_bytes, uint32_t slots,
                 bool warps_in_lockstep)
{
  Races *races = g_new(Races, 1);
  unsigned shift = faults->program->shift;
  *races = (Races){.faults = faults,
                   .ordering = ordering,
                   .ops = program_op(faults->program, faults->kernel->first_op),
                   .first_op = faults->kernel->first_op,
                   .shift = shift,
                   .warps_in_lockstep = warps_in_lockstep,
                   .arena_cells = arena_bytes >> shift,
                   .shared = planes_new((arena_bytes >> shift) * slots),
                   .global = g_new0(Planes, faults->memory->regions->len),
                   .global_count = faults->memory->regions->len};
  return races;
}

void races_free(Races *races)
{
  for (uint32_t id = 0; id < races->global_count; id++)
    g_free(races->global[id].writes);
  g_free(races->global);
  g_free(races->shared.writes);
  g_free(races);
}

static bool is_strong(const Op *op)
{
  return op->code == OP_ATOMIC || op->is_volatile;
}

/* Atomics and polled flags are how threads are meant to talk without a barrier. */
static bool is_synchronization(const Op *a, const Op *b)
{
  return is_strong(a) && is_strong(b) &&
         (a->code == OP_ATOMIC || b->code == OP_ATOMIC || a->polls || b->polls);
}

/* A block's shared memory is new, whatever its slot's last block did there. */
static inline bool is_settled(const BlockState *block, unsigned thread, const Access *earlier,
                              bool is_shared)
{
  if (!earlier->block || (is_shared && earlier->block != block->order.block))
    return true;
  return ordering_within_block(&block->order, thread,
                               (Stamp){earlier->block, earlier->clock, earlier->thread});
}

static void report(Races *races, BlockState *block, const LogEntry *entry, const Access *now,
                   const Access *earlier)
{
  bool same_block = earlier->block == now->block;
  bool in_warp = same_block && earlier->thread / WARP_SIZE == now->thread / WARP_SIZE;
  bool both_volatile = races->ops[now->site].is_volatile && races->ops[earlier->site].is_volatile;
  FindingKind kind = in_warp && both_volatile ? FINDING_LOCKSTEP : FINDING_RACE;
  Variant variant = same_block ? VARIANT_PLAIN : VARIANT_BETWEEN_BLOCKS;
  if (now->is_write && earlier->is_write && now->value == earlier->value) {
    kind = FINDING_RACE;
    variant = VARIANT_SAME_VALUE;
  }

  Occurrence occurrence = block_occurrence(block, now->thread, entry->site);
  occurrence.address = entry->address;
  occurrence.is_write = now->is_write;
  Occurrence other = occurrence;
  other.block = earlier->block - 1;
  other.thread = earlier->thread;
  other.site = races->first_op + earlier->site;
  other.is_write = earlier->is_write;
  Fault *fault = faults_add(races->faults, kind, variant, &occurrence, &other);
  if (variant == VARIANT_SAME_VALUE || (kind == FINDING_LOCKSTEP && races->warps_in_lockstep))
    fault->severity = SEVERITY_WARNING;

  if (same_block && fault->count == 1)
    fault_follows(fault, block->divergence);
  /* A read that came too early finds nothing there yet. */
  if (now->was_uninitialized || earlier->was_uninitialized)
    fault_follows(faults_at_site(races->faults, now->was_uninitialized ? entry->site : other.site,
                                 1 << FINDING_UNINITIALIZED_READ),
                  fault);
}

static bool check_pair(Races *races, BlockState *block, const LogEntry *entry, const Access *now,
                       const Access *earlier)
{
  if (!(now->is_write || earlier->is_write) ||
      is_synchronization(&races->ops[now->site], &races->ops[earlier->site]) ||
      ordering_through_flags(races->ordering, &block->order, now->thread,
                             (Stamp){earlier->block, earlier->clock, earlier->thread}))
    return false;
  report(races, block, entry, now, earlier);
  return true;
}

/* Of three unordered reads, the two from threads furthest apart are the best to keep. */
static inline unsigned distance(const Access *a, const Access *b)
{
  return a->block != b->block ? 2 : a->thread / WARP_SIZE != b->thread / WARP_SIZE;
}

/* Returns whether the access has raced, so that a wide one is reported once. */
static inline bool visit_cell(Races *races, BlockState *block, const LogEntry *entry,
                              const Access *now, const Planes *planes, uint64_t cell, bool raced)
{
  bool is_shared = entry->mapped == MAPPED_SHARED;
  Access *write = &planes->writes[cell];
  Access *read = &planes->reads[cell];
  Access *other = &planes->more_reads[cell];
  bool write_settled = is_settled(block, now->thread, write, is_shared);
  bool read_settled = is_settled(block, now->thread, read, is_shared);
  /* The second place is only ever used after the first, or after a write. */
  bool other_settled =
      (!read->block && !write->block) || is_settled(block, now->thread, other, is_shared);
  raced = raced || (!write_settled && check_pair(races, block, entry, now, write)) ||
          (!read_settled && check_pair(races, block, entry, now, read)) ||
          (!other_settled && check_pair(races, block, entry, now, other));

  if (now->is_write) {
    /* A plain write stays on record under later atomics, which all race with it. */
    if (races->ops[now->site].code == OP_ATOMIC && write->block &&
        !is_strong(&races->ops[write->site]))
      *other = *write;
    *write = *now;
  } else if (read_settled) {
    *read = *now;
  } else if (other_settled || (!other->is_write && distance(read, now) > distance(read, other))) {
    *other = *now;
  }
  return raced;
}

static void pass_on_flag(Races *races, BlockState *block, unsigned thread, const LogEntry *entry,
                         const Op *op)
{
  /* Shared offsets are small, so the rest of the offset's bits can tell blocks apart. */
  uint64_t flag =
      entry->address + (entry->mapped == MAPPED_SHARED ? (block->number & 0xfffff) << 18 : 0);
  if (entry->kind == LOG_LOAD)
    ordering_read_flag(races->ordering, &block->order, thread, flag);
  else
    ordering_write_flag(races->ordering, &block->order, thread, flag, op->code == OP_ATOMIC);
}

int64_t races_access(Races *races, BlockState *block, unsigned thread, const LogEntry *entry)
{
  uint32_t id = address_array(entry->address);
  const Mapping *mapping = &memory_region(races->faults->memory, id)->mapping;
  uint64_t offset = address_offset(entry->address);
  Planes *planes = &races->shared;
  uint64_t first = 0;
  if (entry->mapped == MAPPED_SHARED) {
    first = (block->slot * races->arena_cells) + (mapping->data >> races->shift);
  } else {
    planes = &races->global[id];
    if (!planes->writes)
      *planes = planes_new((mapping->size >> races->shift) + 1);
  }

  Access now = {.block = block->order.block,
                .clock = block->order.clock,
                .value = entry->value ^ entry->value >> 32,
                .site = entry->site - races->first_op,
                .thread = thread,
                .is_write = entry->kind == LOG_STORE,
                .was_uninitialized = entry->fault == ACCESS_UNINITIALIZED};
  if (is_strong(&races->ops[now.site]))
    pass_on_flag(races, block, thread, entry, &races->ops[now.site]);
  uint32_t writer = planes->writes[first + (offset >> races->shift)].block;
  bool raced = false;
  uint64_t last = (offset + entry->size - 1) >> races->shift;
  for (uint64_t cell = offset >> races->shift; cell <= last; cell++)
    raced = visit_cell(races, block, entry, &now, planes, first + cell, raced);
  return writer == now.block ? NONE : (int64_t)writer - 1;
}
