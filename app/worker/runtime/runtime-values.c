/* Follows what each value is made of, through a kernel's arithmetic. */
#include "runtime/runtime-log.h"

static const Summary unknown = (Summary)SUMMARY_UNKNOWN << (2 * SUMMARY_FIELD_BITS);

static inline bool is_zero(uint64_t value, Summary summary)
{
  return value == 0 && summary_kind(summary) == SUMMARY_CONSTANT;
}

static inline bool are_ranges(Summary a, Summary b)
{
  return summary_kind(a) == SUMMARY_RANGE && summary_kind(b) == SUMMARY_RANGE;
}

/* The range has the format of both operands. */
static inline Summary range_from(Summary a, Summary b, uint32_t first, uint32_t last)
{
  return summary_make(SUMMARY_RANGE, first, last) | ((a | b) & (SUMMARY_FORMAT | SUMMARY_NARROWED));
}

static Summary summary_of_sum(Summary a, Summary b)
{
  if (are_ranges(a, b) && summary_last(a) + 1 == summary_first(b))
    return range_from(a, b, summary_first(a), summary_last(b));
  if (are_ranges(a, b) && summary_last(b) + 1 == summary_first(a))
    return range_from(a, b, summary_first(b), summary_last(a));
  if (!summary_terms(a) || !summary_terms(b))
    return summary_mix(a, b);
  uint32_t terms = summary_terms(a) + summary_terms(b);
  return summary_make(SUMMARY_SUM, terms < SUMMARY_FIELD_MAX ? terms : SUMMARY_FIELD_MAX, 0);
}

/* Kernels turn an inclusive scan into an exclusive one by taking a range off its end. */
static Summary summary_of_difference(Summary a, Summary b)
{
  if (!are_ranges(a, b))
    return summary_mix(a, b);
  bool same_first = summary_first(a) == summary_first(b);
  bool same_last = summary_last(a) == summary_last(b);
  if (same_first && same_last)
    return (a | b) & SUMMARY_NARROWED ? unknown : summary_make(SUMMARY_CONSTANT, 0, 0);
  if (same_last && summary_first(a) < summary_first(b))
    return range_from(a, b, summary_first(a), summary_first(b) - 1);
  if (same_first && summary_last(b) < summary_last(a))
    return range_from(a, b, summary_last(b) + 1, summary_last(a));
  return unknown;
}

static inline void log_operation(Thread *thread, LogKind kind, uint32_t site, uint64_t result,
                                 Origin a, Origin b)
{
  thread->origin = a || b ? next_origin(thread) : 0;
  if (thread->origin)
    log_entry(thread, (LogEntry){.value = result,
                                 .summary = thread->summary,
                                 .site = site,
                                 .operand = {a, b},
                                 .kind = kind});
}

void runtime_add(Thread *thread, uint32_t site, Summary format, uint64_t result, uint64_t a,
                 Summary a_summary, Origin a_origin, uint64_t b, Summary b_summary, Origin b_origin)
{
  a_summary = summary_as(a_summary, format, SUMMARY_FORMAT);
  b_summary = summary_as(b_summary, format, SUMMARY_FORMAT);
  Summary loaded = (a_summary | b_summary) & SUMMARY_LOADED;
  thread->additions += (a_summary & b_summary & SUMMARY_LOADED) != 0;
  if (is_zero(a, a_summary))
    thread->summary = b_summary | loaded;
  else if (is_zero(b, b_summary))
    thread->summary = a_summary | loaded;
  else
    thread->summary = summary_of_sum(a_summary, b_summary) | loaded;

  if (is_zero(a, a_summary) && !a_origin)
    thread->origin = b_origin;
  else if (is_zero(b, b_summary) && !b_origin)
    thread->origin = a_origin;
  else
    log_operation(thread, LOG_ADD, site, result, a_origin, b_origin);
}

void runtime_subtract(Thread *thread, uint32_t site, Summary format, uint64_t result,
                      Summary a_summary, Origin a_origin, uint64_t b, Summary b_summary,
                      Origin b_origin)
{
  a_summary = summary_as(a_summary, format, SUMMARY_FORMAT);
  b_summary = summary_as(b_summary, format, SUMMARY_FORMAT);
  thread->summary = is_zero(b, b_summary) ? a_summary : summary_of_difference(a_summary, b_summary);
  thread->summary |= (a_summary | b_summary) & SUMMARY_LOADED;
  log_operation(thread, LOG_COMBINE, site, result, a_origin, b_origin);
}

void runtime_combine(Thread *thread, uint32_t site, uint64_t result, Summary a_summary,
                     Origin a_origin, Summary b_summary, Origin b_origin)
{
  thread->summary = summary_mix(a_summary, b_summary);
  log_operation(thread, LOG_COMBINE, site, result, a_origin, b_origin);
}

/* Branch-free kernels keep or drop a sum by multiplying it with a condition. */
void runtime_multiply(Thread *thread, uint32_t site, Summary format, uint64_t result, uint64_t one,
                      uint64_t a, Summary a_summary, Origin a_origin, uint64_t b, Summary b_summary,
                      Origin b_origin)
{
  a_summary = summary_as(a_summary, format, SUMMARY_FORMAT);
  b_summary = summary_as(b_summary, format, SUMMARY_FORMAT);
  if (a == one && summary_kind(a_summary) == SUMMARY_CONSTANT) {
    thread->summary = b_summary;
    thread->origin = b_origin;
  } else if (b == one && summary_kind(b_summary) == SUMMARY_CONSTANT) {
    thread->summary = a_summary;
    thread->origin = a_origin;
  } else if (result == 0 && (is_zero(a, a_summary) || is_zero(b, b_summary))) {
    thread->summary = summary_make(SUMMARY_CONSTANT, 0, 0);
    thread->origin = 0;
  } else {
    runtime_combine(thread, site, result, a_summary, a_origin, b_summary, b_origin);
  }
}

void runtime_convert(Thread *thread, Summary summary)
{
  thread->summary = summary_mix(summary, summary) | (summary & SUMMARY_LOADED);
}

/* Whether every sum of that many inputs fits an integer of that format and sign. */
static bool always_fits(const LaunchContext *launch, uint32_t terms, Summary format, bool is_signed)
{
  if (launch->input_is_signed && !is_signed)
    return false;
  unsigned bits =
      (8U << (format >> SUMMARY_FORMAT_SHIFT)) - (is_signed && !launch->input_is_signed);
  return bits >= launch->input_bits && terms <= (uint64_t)1 << (bits - launch->input_bits);
}

void runtime_widen(Thread *thread, Summary summary, Summary from, Summary to, uint32_t is_signed)
{
  thread->summary = summary_as(summary, from, SUMMARY_FORMAT);
  if (summary_kind(thread->summary) != SUMMARY_RANGE)
    return;
  bool is_exact =
      from & SUMMARY_FLOAT || always_fits(thread->launch, summary_terms(summary), from, is_signed);
  thread->summary = (summary & ~SUMMARY_FORMAT) | to | (is_exact ? 0 : SUMMARY_NARROWED);
}

void runtime_read_variable(Thread *thread, uint32_t site, Summary summary)
{
  thread->summary = summary ? summary : summary_make(SUMMARY_TAINTED, site, 0);
}

void runtime_receive(Thread *thread, uint32_t site)
{
  if (thread->lane == thread->number)
    return;
  log_operation(thread, LOG_SHUFFLE, site, thread->value, thread->origin, 0);
  if (thread->origin)
    thread->log[thread->logged - 1].address = thread->lane - thread->number + thread->label;
}

void runtime_steer(Thread *thread, uint32_t site, Summary summary, uint32_t is_index)
{
  if (summary_kind(summary) == SUMMARY_CONSTANT)
    return;
  thread->steered = true;
  uint32_t uninitialized = summary_uninitialized_site(summary);
  if (is_index)
    thread->index_tainted_by = uninitialized ? uninitialized : summary_fault_site(summary);
  if (uninitialized)
    log_entry(thread, (LogEntry){.value = is_index,
                                 .summary = summary,
                                 .site = site,
                                 .kind = LOG_UNINITIALIZED_USE});
}

void runtime_note(Thread *thread, uint32_t site, uint32_t kind, uint64_t value)
{
  log_entry(thread, (LogEntry){.value = value, .site = site, .kind = kind});
}
