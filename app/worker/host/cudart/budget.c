/* Counts what a program has spent, and tells a repeat from more of the same scan. */
#include "host/cudart/budget.h"

#include <signal.h>
#include <string.h>

#define TOO_MUCH_DATA "its data is past the limit of 2^24 values"

static bool cut(Session *session, const char *reason)
{
  session->setback.cut_short = reason;
  return false;
}

bool hurry_admits_copy(Session *session, uint64_t size)
{
  return !session->is_hurried || size <= SETUP_MAX_N * sizeof(double) ||
         cut(session, TOO_MUCH_DATA);
}

bool hurry_admits_input(Session *session, uint64_t length)
{
  return !session->is_hurried || length <= SETUP_MAX_N || cut(session, TOO_MUCH_DATA);
}

/* Pointers may differ, since each round may allocate afresh. */
static bool is_same_launch(const Call *a, const Call *b)
{
  if (a->kernel != b->kernel || memcmp(&a->grid, &b->grid, sizeof a->grid) != 0 ||
      memcmp(&a->block, &b->block, sizeof a->block) != 0)
    return false;
  const uint8_t *a_bytes = g_bytes_get_data(a->bytes, NULL);
  const uint8_t *b_bytes = g_bytes_get_data(b->bytes, NULL);
  for (unsigned i = 0; i < a->kernel->parameters->len; i++) {
    const Parameter *parameter = kernel_parameter(a->kernel, i);
    if (!parameter->is_pointer &&
        memcmp(a_bytes + parameter->offset, b_bytes + parameter->offset, parameter->size) != 0)
      return false;
  }
  return true;
}

/* Whether it starts the first scan over, or, once that has been read, uses a kernel again. */
static bool is_repeat(const Session *session, const Call *call)
{
  bool has_input = false;
  for (unsigned i = 0; i < session->calls->len; i++) {
    const Call *earlier = &g_array_index(session->calls, Call, i);
    has_input |= earlier->kind == CALL_MARK_INPUT;
    if (earlier->kind != CALL_LAUNCH || !has_input)
      continue;
    if (!buffers_have_whole_output(session))
      return is_same_launch(earlier, call);
    if (earlier->kernel == call->kernel)
      return true;
  }
  return false;
}

bool hurry_admits_launch(Session *session, Call *call)
{
  if (!session->is_hurried)
    return true;
  const GArray *launches = session->execution->launches;
  int64_t spent = 0;
  for (unsigned i = 0; i < launches->len; i++)
    spent += g_array_index(launches, Launch, i).accesses;
  call->access_limit = MAX(HURRY_MAX_ACCESSES - spent, 1);
  if (spent > HURRY_REPEAT_ACCESSES && is_repeat(session, call))
    return cut(session, "it goes on to repeat its scan");
  return dim3_volume(call->grid) <= MAX_LAUNCH_THREADS / MAX(dim3_volume(call->block), 1) ||
         call->grid.x > session->execution->platform.model->max_grid.x ||
         cut(session, TOO_MUCH_DATA);
}

void hurry_note_launch(Session *session)
{
  if (session->execution->is_over_budget)
    cut(session, trace_printf(session->trace, "its kernels make over %s accesses",
                              session_number(session, HURRY_MAX_ACCESSES)));
}

/* Unoptimised host code that fills huge arrays runs into the caps through no fault of its own. */
void hurry_note_ending(Session *session)
{
  const uint64_t *crash = session->process->crash.values;
  bool is_capped = crash[CRASH_SIGNAL] == SIGXCPU || crash[CRASH_REFUSED_BYTES];
  if (session->is_hurried && !session->setback.cut_short && is_capped &&
      crash[CRASH_LARGEST_BYTES] > SETUP_MAX_N * sizeof(float))
    cut(session, TOO_MUCH_DATA);
}
