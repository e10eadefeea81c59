/* Arrays of zeros, launches that could not be read, and scans that are only a step of something. */
#include "guess/caveats.h"

#include "guess/names.h"
#include "guess/relations.h"

#include <string.h>

/* Flags and counters that the kernels write must start as zeros. Anything else is more input. */
static bool is_only_read(const Circumstances *circumstances, unsigned index)
{
  const Parameter *parameter = candidate_parameter(circumstances->entry, index);
  if (!circumstances->session)
    return parameter->is_read && !parameter->is_written;
  const Buffer *buffer = circumstances->session->provided[index].buffer;
  return buffer ? (buffer->is_read || parameter->is_const) && !buffer->is_written
                : parameter->is_const;
}

static void doubt_other_arrays(const Circumstances *circumstances, Replayable *run)
{
  for (unsigned i = 0; i < circumstances->arguments->len; i++) {
    const Argument *argument = &g_array_index(circumstances->arguments, Argument, i);
    bool is_more_input = argument->role == ARGUMENT_ZEROS && is_only_read(circumstances, i);
    if (is_more_input || argument->is_zeroed)
      trace_add_guess(circumstances->trace, (Guess){GUESS_ZEROS, argument->name, "0"});
    if (argument->role == ARGUMENT_DATA && is_only_read(circumstances, i) && !run->doubt)
      run->doubt =
          trace_printf(circumstances->trace, "other values in %s are not judged", argument->name);
    if (is_more_input && !run->doubt)
      run->doubt = trace_printf(circumstances->trace,
                                "%s holds only zeros, and other values in it are not judged",
                                argument->name);
  }
}

/* The name of what the scan is only a step of, or NULL. */
static const char *find_user(const Circumstances *circumstances)
{
  const GArray *candidates = circumstances->candidates;
  const Candidate *entry = circumstances->entry;
  const Candidate *replaced = circumstances->replaced;
  const char *launcher = circumstances->written->launcher;
  const char *scan = entry->name;
  if (entry->kind == ENTRY_MAIN && circumstances->kernels->len)
    scan = ((const Kernel *)circumstances->kernels->pdata[0])->name;
  else if (circumstances->is_named)
    return NULL;
  const Candidate *user = entry_find_user(candidates, scan);
  if (user && (entry->kind != ENTRY_MAIN || entry_reaches(entry, user->name)))
    return user->name;
  if (replaced && !name_is_whole_scan(replaced->name) &&
      entry_does_more(candidates, replaced, entry))
    return replaced->name;
  return launcher && name_suggests(launcher, HINT_USES_SCAN) ? launcher : NULL;
}

/* What the scan's first launch is given as its length, or 0. */
static int64_t told_length(const GArray *calls, const Kernel *kernel)
{
  const Call *call = &g_array_index(calls, Call, 0);
  for (unsigned i = 0; i < calls->len; i++)
    if (g_array_index(calls, Call, i).kind == CALL_MARK_INPUT)
      call = &g_array_index(calls, Call, MIN(i + 1, calls->len - 1));
  for (unsigned i = 0; call->kernel == kernel && i < kernel->parameters->len; i++) {
    const Parameter *parameter = kernel_parameter(kernel, i);
    uint64_t bits = 0;
    if (parameter->is_pointer || parameter->is_struct ||
        !name_suggests(parameter->name, HINT_WHOLE_SIZE))
      continue;
    memcpy(&bits, (const uint8_t *)g_bytes_get_data(call->bytes, NULL) + parameter->offset,
           MIN(parameter->size, sizeof bits));
    return value_to_integer(parameter->type, bits);
  }
  return 0;
}

void caveats_find(const Circumstances *circumstances, Replayable *run)
{
  Trace *trace = circumstances->trace;
  if (circumstances->arguments) {
    run->intent = entry_intent(circumstances->entry, circumstances->arguments);
    doubt_other_arrays(circumstances, run);
  } else if (circumstances->kernels->len) {
    const Kernel *first = circumstances->kernels->pdata[0];
    const Kernel *last = circumstances->kernels->pdata[circumstances->kernels->len - 1];
    run->intent.must_write = name_scan_score(first->name) > 0;
    run->intent.is_named_otherwise = name_suggests(last->name, HINT_OTHER_RESULT);
    run->intent.told_length = told_length(run->calls, first);
    unsigned line =
        circumstances->source ? source_facts_index(circumstances->source)->mistyped_copy : 0;
    if (line)
      run->doubt =
          trace_printf(trace, "line %u copies numbers of one type into an array of another", line);
  }
  if (circumstances->written->note.kind == NOTE_LAUNCH_UNREAD)
    run->doubt = trace_printf(trace, "not with the file's own launch, on line %u",
                              circumstances->written->note.line);
  const Candidate *replaced = circumstances->replaced;
  if (replaced && entry_reaches(replaced, circumstances->entry->name))
    run->doubt = trace_printf(trace, "%s, which uses it, gives no scan", replaced->name);
  const char *user = find_user(circumstances);
  if (user)
    run->left_open = trace_printf(
        trace, "the scan passes, but it is only a step of %s, whose own result is not judged",
        user);
}
