/* The checks link the faults that they see follow from each other. This adds the links that need
 * the whole run. */
#include "check/fold.h"

const ErrorPath *fault_path(const Fault *fault, const HostLog *log)
{
  if (fault_is_in_host_code(fault))
    return fault->call.path;
  static const ErrorPath nowhere = {.happened = NONE, .returned = NONE, .checked = NONE};
  if (!log->launches->len) /* a wrong result that host code alone has made */
    return &nowhere;
  return &host_log_launch(log, MAX(fault->first.launch, 0))->path;
}

static int32_t time_of(const Fault *fault, const HostLog *log)
{
  return log ? fault_path(fault, log)->happened : 0;
}

/* A warning about stores of equal values is folded into a real race on the same array. */
static void link_same_value_races(Faults *faults)
{
  for (unsigned i = 0; i < faults->all->len; i++) {
    Fault *warning = faults_at(faults, i);
    for (unsigned k = 0; warning->variant == VARIANT_SAME_VALUE && k < faults->all->len; k++) {
      Fault *race = faults_at(faults, k);
      if ((race->kind == FINDING_RACE || race->kind == FINDING_LOCKSTEP) && race != warning &&
          race->kernel == warning->kernel && race->array.name == warning->array.name)
        fault_follows(warning, race);
    }
  }
}

/* A cause is as severe as its worst consequence. */
static void raise_severities(Faults *faults)
{
  for (unsigned i = 0; i < faults->all->len; i++)
    if (faults_at(faults, i)->severity == SEVERITY_ERROR)
      fault_root(faults_at(faults, i))->severity = SEVERITY_ERROR;
}

/* Copying a struct that is half filled in reads undefined bytes, and harms nothing. */
static bool is_harmless(const Fault *fault)
{
  return fault->kind == FINDING_UNINITIALIZED_READ && fault->severity == SEVERITY_WARNING &&
         fault->array.mapping.mapped == MAPPED_LOCAL;
}

static int compare_faults(const void *a_pointer, const void *b_pointer, void *log)
{
  const Fault *a = *(Fault *const *)a_pointer;
  const Fault *b = *(Fault *const *)b_pointer;
  const int64_t differences[] = {
      (a->severity == SEVERITY_WARNING) - (b->severity == SEVERITY_WARNING),
      /* A wrong result is the last thing to be known, whichever launch it goes back to. */
      (a->kind == FINDING_WRONG_RESULT) - (b->kind == FINDING_WRONG_RESULT),
      time_of(a, log) - time_of(b, log),
      a->first.launch - b->first.launch,
      a->first.block - b->first.block,
      (int64_t)a->first.pass - b->first.pass,
  };
  for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
    if (differences[i])
      return differences[i] < 0 ? -1 : 1;
  return 0;
}

/* The first reported error among `kinds` at an earlier call: in a kernel, if there is one. */
static Fault *find_earlier_error(const GPtrArray *sorted, const HostLog *log, const Fault *fault,
                                 uint32_t kinds)
{
  Fault *in_host_code = NULL;
  for (unsigned i = 0; i < sorted->len; i++) {
    Fault *other = g_ptr_array_index(sorted, i);
    if (!(kinds >> other->kind & 1) || other->severity != SEVERITY_ERROR || other->cause ||
        time_of(other, log) >= time_of(fault, log))
      continue;
    if (!fault_is_in_host_code(other))
      return other;
    in_host_code = in_host_code ? in_host_code : other;
  }
  return in_host_code;
}

/* A copy that failed, or a launch that was refused, has left the array unwritten. */
static Fault *find_missed_write(const GPtrArray *sorted, const HostLog *log, const Fault *read)
{
  const PointerArgument *argument =
      host_log_find_argument(log, read->first.launch, read->array.name);
  if (!argument)
    return NULL;
  const Fault *copy = argument->buffer ? argument->buffer->failed_call : NULL;
  for (unsigned i = 0; copy && i < sorted->len; i++) {
    Fault *other = g_ptr_array_index(sorted, i);
    if (other->call.path == copy->call.path && time_of(other, log) < time_of(read, log))
      return other;
  }
  return find_earlier_error(sorted, log, read, 1 << FINDING_INVALID_LAUNCH);
}

static Fault *find_earlier_call(const GPtrArray *sorted, const HostLog *log, const Fault *fault)
{
  switch (fault->kind) {
  case FINDING_NULL_POINTER:
    return find_earlier_error(sorted, log, fault, 1 << FINDING_ALLOCATION_FAILED);
  case FINDING_UNINITIALIZED_READ:
    return find_missed_write(sorted, log, fault);
  case FINDING_ASSERT: /* the host aborts because of an error that it was given */
    return fault_is_in_host_code(fault) ? find_earlier_error(sorted, log, fault, ANY_KIND) : NULL;
  default:
    return NULL;
  }
}

GPtrArray *faults_fold(Faults *faults, const HostLog *log)
{
  link_same_value_races(faults);
  raise_severities(faults);

  GPtrArray *sorted = g_ptr_array_new();
  for (unsigned i = 0; i < faults->all->len; i++)
    if (!faults_at(faults, i)->cause && !is_harmless(faults_at(faults, i)))
      g_ptr_array_add(sorted, faults_at(faults, i));
  g_ptr_array_sort_with_data(sorted, compare_faults, (void *)log);

  for (unsigned i = 0; log && i < sorted->len; i++) {
    Fault *fault = g_ptr_array_index(sorted, i);
    fault_follows(fault, find_earlier_call(sorted, log, fault));
  }
  return sorted;
}

uint32_t faults_consequences(const Faults *faults, const Fault *cause)
{
  uint32_t kinds = 0;
  for (unsigned i = 0; i < faults->all->len; i++) {
    const Fault *fault = faults_at(faults, i);
    for (const Fault *ancestor = fault; ancestor; ancestor = ancestor->cause)
      if (ancestor == cause)
        kinds |= 1U << fault->kind | fault->call.led_to;
  }
  return kinds & ~(1U << cause->kind);
}
