/* Words for bad indices, bad pointers, undefined values, division by zero and asserts. */
#include "explain/formula.h"
#include "explain/describer.h"

static char *count_accesses(const Fault *fault)
{
  g_autofree char *reads = words_count(fault->count - fault->writes, "read");
  g_autofree char *writes = words_count(fault->writes, "write");
  if (fault->writes && fault->writes < fault->count)
    return g_strdup_printf("%s and %s", reads, writes);
  return fault->writes ? g_steal_pointer(&writes) : g_steal_pointer(&reads);
}

static void derive(const Telling *telling, Site value)
{
  if (!telling->recording)
    return;
  g_auto(Derivation) derivation = formula_derive(telling->recording, &telling->fault->first, value);
  telling->finding->formula = trace_keep(telling->trace, derivation.formula);
  telling->finding->cause = trace_keep(telling->trace, derivation.cause);
}

static void tell_outside_row(const Telling *telling, const char *accesses)
{
  const Region *array = &telling->fault->array;
  int64_t index = region_index(array, telling->fault->first.address);
  g_autofree char *cell = words_cells(array, index, index);
  telling->finding->title = trace_printf(telling->trace, "An index leaves its %s of %s",
                                         array->row_length ? "row" : "member", array->name);
  g_autofree char *bounds =
      array->row_length
          ? g_strdup_printf("; each row runs from 0 to %" PRId64, array->row_length - 1)
          : g_strdup("");
  telling->finding->detail =
      trace_printf(telling->trace, "%s%s. A GPU would reach %s instead, and say nothing.", accesses,
                   bounds, cell);
}

static char *say_extent(const Region *array)
{
  int64_t length = region_length(array);
  if (!length)
    return g_strdup("has no elements");
  if (!array->row_length)
    return g_strdup_printf("runs from 0 to %" PRId64, length - 1);
  g_autofree char *rows = words_count(length / array->row_length, "row");
  return g_strdup_printf("has %s of %" PRId64 ", which are cells 0 to %" PRId64, rows,
                         array->row_length, length - 1);
}

static void tell_out_of_bounds(const Telling *telling)
{
  const Fault *fault = telling->fault;
  const Region *array = &fault->array;
  Trace *trace = telling->trace;
  Finding *finding = telling->finding;
  g_autofree char *accesses = count_accesses(fault);
  derive(telling, formula_index_of(telling->program, fault->first.site));
  if (fault->variant == VARIANT_OUTSIDE_ROW) {
    tell_outside_row(telling, accesses);
    return;
  }

  int64_t length = region_length(array);
  g_autofree char *cells = words_cells(array, fault->index_min, fault->index_max);
  finding->title = trace_printf(trace, "%s is out of bounds", cells);
  g_autofree char *extent = say_extent(array);
  finding->detail = trace_printf(trace, "%s; %s %s.%s", accesses, array->name, extent,
                                 length && !fault->is_fatal ? " A GPU may not notice." : "");

  if (!length) /* no index would have been right */
    finding->formula = NULL;
  bool is_dynamic = address_array(fault->first.address) == DECLARED_DYNAMIC_SHARED;
  if (is_dynamic && !array->mapping.size)
    finding->cause =
        trace_printf(trace,
                     "%s is extern __shared__, and the launch gives it no bytes: that is the "
                     "third number in <<< >>>.",
                     array->name);
  else if (is_dynamic && fault->index_max >= length)
    finding->cause = trace_printf(trace, "%s%sThe launch gives %s %" PRIu64 " bytes.",
                                  finding->cause ? finding->cause : "", finding->cause ? " " : "",
                                  array->name, array->mapping.size);
}

static void tell_uninitialized(const Telling *telling)
{
  const Fault *fault = telling->fault;
  const Op *read = program_op(telling->program, fault->first.site);
  const char *variable =
      read->code == OP_GET ? program_slot(telling->program, read->which)->name : NULL;
  const char *name = variable ? variable : "A value";
  g_autofree char *cells = fault->array.name
                               ? words_cells(&fault->array, fault->index_min, fault->index_max)
                               : g_strdup(name);
  telling->finding->title =
      trace_printf(telling->trace, "%s is read before anything is stored there", cells);
  if (variable)
    telling->finding->array = trace_keep(telling->trace, variable);
  if (fault->use == USE_NONE)
    telling->finding->cause =
        "The value reaches no result, index or branch, so this run is not harmed.";
  else if (fault->use == USE_RESULT)
    telling->finding->cause =
        "The value reaches a result. On a GPU it is whatever was left there before.";
  else
    telling->finding->cause = trace_printf(
        telling->trace,
        "The value decides %s on line %u. On a GPU it is whatever was left there before.",
        fault->use == USE_INDEX ? "an index" : "a branch", telling_line(telling, fault->use_site));
}

static void tell_bad_pointer(const Telling *telling)
{
  const Fault *fault = telling->fault;
  Trace *trace = telling->trace;
  Finding *finding = telling->finding;
  g_autofree char *accesses = count_accesses(fault);
  const Slot *pointer = formula_pointer_of(telling->program, fault->first.site);
  if (!finding->array && pointer)
    finding->array = trace_keep(trace, pointer->name);
  const char *name = finding->array ? finding->array : "A pointer";
  finding->detail = trace_printf(trace, "%s. A GPU ends the kernel there.", accesses);
  if (fault->kind == FINDING_NULL_POINTER) {
    finding->title = trace_printf(trace, "%s is null", name);
  } else if (fault->kind == FINDING_HOST_POINTER) {
    finding->title = trace_printf(trace, "%s doesn't point to device memory", name);
    finding->cause =
        "A kernel can't reach the host's variables, or memory from malloc or new: use cudaMalloc.";
  } else if (fault->kind == FINDING_USE_AFTER_FREE) {
    finding->title = trace_printf(trace, "%s is used after it was freed", name);
  } else {
    uint64_t alignment = program_op(telling->program, fault->first.site)->number;
    finding->title = trace_printf(trace, "An access to %s is misaligned", name);
    derive(telling, formula_index_of(telling->program, fault->first.site));
    finding->cause = trace_printf(
        trace, "It starts at byte %" PRId64 ", and its type needs a multiple of %" PRIu64 ".",
        address_offset(fault->first.address), alignment);
  }
}

static void tell_division(const Telling *telling)
{
  telling->finding->title = "An integer is divided by zero";
  telling->finding->detail = "A GPU says nothing, and goes on with a meaningless result.";
  derive(telling, program_op(telling->program, telling->fault->first.site)->b);
}

static void tell_assert(const Telling *telling)
{
  const char *condition = program_string(telling->program, telling->fault->first.value);
  telling->finding->title = "An assert failed";
  telling->finding->formula = trace_keep(telling->trace, condition);
  telling->finding->cause =
      "The condition is false for these threads. A GPU ends the kernel there.";
}

const Teller memory_tellers[FINDING_KIND_COUNT] = {
    [FINDING_OUT_OF_BOUNDS] = {.tell = tell_out_of_bounds, .needs_recording = true},
    [FINDING_UNINITIALIZED_READ] = {.tell = tell_uninitialized},
    [FINDING_NULL_POINTER] = {.tell = tell_bad_pointer},
    [FINDING_HOST_POINTER] = {.tell = tell_bad_pointer},
    [FINDING_USE_AFTER_FREE] = {.tell = tell_bad_pointer},
    [FINDING_MISALIGNED] = {.tell = tell_bad_pointer, .needs_recording = true},
    [FINDING_DIVISION_BY_ZERO] = {.tell = tell_division, .needs_recording = true},
    [FINDING_ASSERT] = {.tell = tell_assert},
};
