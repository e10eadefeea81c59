/* Files each faulty log entry under its kind. */
#include "check/access.h"

/* An index this many bytes outside its array is taken to leave mapped memory on a GPU too. */
enum { FAR_OUTSIDE_BYTES = 1 << 20 };

static void note_fatal(Faults *faults, Fault *fault)
{
  fault->is_fatal = true;
  if (!faults->fatal)
    faults->fatal = fault;
}

static bool is_far_outside(const Region *array, uint64_t address)
{
  int64_t offset = address_offset(address);
  return array->mapping.size == 0 || offset < -FAR_OUTSIDE_BYTES ||
         offset > (int64_t)array->mapping.size + FAR_OUTSIDE_BYTES;
}

static void check_address(Faults *faults, const BlockState *block, Occurrence occurrence,
                          const LogEntry *entry)
{
  static const FindingKind kinds[] = {
      [ACCESS_UNINITIALIZED] = FINDING_UNINITIALIZED_READ,
      [ACCESS_OUT_OF_BOUNDS] = FINDING_OUT_OF_BOUNDS,
      [ACCESS_OUTSIDE_ROW] = FINDING_OUT_OF_BOUNDS,
      [ACCESS_MISALIGNED] = FINDING_MISALIGNED,
      [ACCESS_NULL] = FINDING_NULL_POINTER,
      [ACCESS_HOST] = FINDING_HOST_POINTER,
      [ACCESS_FREED] = FINDING_USE_AFTER_FREE,
  };
  FindingKind kind = kinds[entry->fault];
  Variant variant = entry->fault == ACCESS_OUTSIDE_ROW ? VARIANT_OUTSIDE_ROW : VARIANT_PLAIN;
  if (entry->fault == ACCESS_OUT_OF_BOUNDS && address_offset(entry->address) < 0 &&
      memory_find(faults->memory, entry->address)->mapping.size)
    variant = VARIANT_BEFORE_START;
  Fault *fault = faults_add(faults, kind, variant, &occurrence, NULL);
  if (kind == FINDING_UNINITIALIZED_READ) {
    if (fault->count == 1) {
      fault->severity = SEVERITY_WARNING;
      fault_follows(fault, block->divergence);
    }
    return;
  }
  if (fault->count == 1 && entry->operand[1])
    fault_follows(fault, faults_at_site(faults, entry->operand[1], UINT32_MAX));
  if (kind != FINDING_OUT_OF_BOUNDS ||
      is_far_outside(memory_find(faults->memory, entry->address), entry->address))
    note_fatal(faults, fault);
}

void check_undefined_use(Faults *faults, Site source, Use use, const Occurrence *where)
{
  Fault *fault = faults_at_site(faults, source, 1 << FINDING_UNINITIALIZED_READ);
  for (unsigned i = 0; !fault && i < faults->all->len; i++) {
    Fault *shuffle = g_ptr_array_index(faults->all, i);
    if (shuffle->variant == VARIANT_SOURCE_ABSENT && shuffle->kernel->first_op <= source &&
        source < shuffle->kernel->end_op &&
        program_op(faults->program, source)->code == OP_COLLECTIVE)
      fault = shuffle;
  }
  if (!fault) { /* reading an unset variable is not logged until it matters */
    Occurrence read = *where;
    read.site = source;
    fault = faults_add(faults, FINDING_UNINITIALIZED_READ, VARIANT_PLAIN, &read, NULL);
  }
  fault->severity = SEVERITY_ERROR;
  if (!fault->use) {
    fault->use = use;
    fault->use_site = where->site;
  }
}

static Occurrence occurrence_of(const BlockState *block, unsigned thread, const LogEntry *entry)
{
  Occurrence occurrence = block_occurrence(block, (int32_t)thread, entry->site);
  occurrence.address = entry->kind <= LOG_STORE ? entry->address : 0;
  occurrence.value = entry->value;
  occurrence.summary = entry->summary;
  occurrence.is_write = entry->kind == LOG_STORE;
  return occurrence;
}

static Fault *report(Faults *faults, FindingKind kind, Occurrence occurrence)
{
  return faults_add(faults, kind, VARIANT_PLAIN, &occurrence, NULL);
}

/* This runs for each access, so it makes an occurrence only once something is wrong. */
void check_entry(Faults *faults, const BlockState *block, unsigned thread, const LogEntry *entry)
{
  if (entry->fault) {
    check_address(faults, block, occurrence_of(block, thread, entry), entry);
  } else if (entry->kind == LOG_UNINITIALIZED_USE) {
    Occurrence where = occurrence_of(block, thread, entry);
    check_undefined_use(faults, summary_uninitialized_site(entry->summary),
                        entry->value ? USE_INDEX : USE_BRANCH, &where);
  } else if (entry->kind == LOG_DIVISION_BY_ZERO) {
    report(faults, FINDING_DIVISION_BY_ZERO, occurrence_of(block, thread, entry));
  } else if (entry->kind == LOG_ASSERT) {
    note_fatal(faults, report(faults, FINDING_ASSERT, occurrence_of(block, thread, entry)));
  }
}
