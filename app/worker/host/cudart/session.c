/* Serves a program's calls one by one, and keeps CUDA's last and sticky errors. */
#include "host/cudart/session.h"

#include "base/error.h"
#include "host/cudart/budget.h"

#include <inttypes.h>

static void note_free(void *note)
{
  g_array_unref(((LaunchNote *)note)->pointers);
  g_free(note);
}

Session *session_new(const Platform *platform, const Plan *plan, const Setup *setup, Trace *trace)
{
  Session *session = g_new(Session, 1);
  *session = (Session){.setup = setup,
                       .trace = trace,
                       .execution = execution_new(platform, plan),
                       .calls = calls_new(),
                       .timeline = g_array_new(FALSE, TRUE, sizeof(HostCall)),
                       .incidents = g_ptr_array_new_with_free_func(g_free),
                       .launches = g_ptr_array_new_with_free_func(note_free),
                       .buffers = g_ptr_array_new_with_free_func(buffer_free),
                       .shared = g_ptr_array_new(),
                       .kernels = g_hash_table_new(NULL, NULL),
                       .shared_limits = g_hash_table_new(NULL, NULL),
                       .handles = g_array_new(FALSE, TRUE, sizeof(int64_t))};
  g_ptr_array_set_size(session->buffers, (int)calls_first_buffer(platform->program));
  return session;
}

void session_free(Session *session)
{
  g_clear_pointer(&session->process, process_free);
  g_clear_pointer(&session->execution, execution_free);
  g_clear_error(&session->error);
  g_array_unref(session->calls);
  g_array_unref(session->timeline);
  g_ptr_array_unref(session->incidents);
  g_ptr_array_unref(session->launches);
  g_ptr_array_unref(session->buffers);
  g_ptr_array_unref(session->shared);
  g_hash_table_unref(session->kernels);
  g_hash_table_unref(session->shared_limits);
  g_array_unref(session->handles);
  g_free(session);
}

const char *session_number(const Session *session, uint64_t number)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%" PRIu64, number);
  for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
    g_string_insert_c(text, at, ',');
  return trace_keep(session->trace, text->str);
}

void session_perform(Session *session, Call call, void *read_into)
{
  call.line = session->line;
  g_array_append_val(session->calls, call);
  session->copied_bytes += call.bytes ? g_bytes_get_size(call.bytes) : 0;
  if (!session->error && session->copied_bytes > (uint64_t)SESSION_MAX_COPIED_GIB << 30)
    g_set_error(&session->error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
                "%s:%u: A program may copy %d GiB to the device in all.",
                session->setup->source.file, session->line, SESSION_MAX_COPIED_GIB);
  if (!session->error)
    execution_call(session->execution, &call, read_into, &session->error);
}

HostCall *session_row(const Session *session)
{
  return &g_array_index(session->timeline, HostCall, session->timeline->len - 1);
}

HostCall *session_add_row(Session *session, HostCallKind kind, const char *name)
{
  HostCall row = {.kind = kind,
                  .name = name,
                  .text = "",
                  .line = session->line,
                  .launch = NONE,
                  .returned = "",
                  .finding = NONE,
                  .reports = NONE};
  g_array_append_val(session->timeline, row);
  return session_row(session);
}

Incident *session_cause(const Session *session)
{
  return (Incident *)((char *)session->cause - offsetof(Incident, trail));
}

Finding *session_report(Session *session, FindingKind kind, Incident *cause)
{
  if (cause) {
    cause->finding.consequences |= (1U << kind) & ~(1U << cause->finding.kind);
    session->cause = &cause->trail;
    return NULL;
  }
  for (unsigned i = 0; i < session->incidents->len; i++) {
    Incident *earlier = g_ptr_array_index(session->incidents, i);
    if (earlier->finding.kind == kind &&
        g_array_index(session->timeline, HostCall, earlier->trail.happened).line == session->line) {
      earlier->finding.count++;
      session->cause = &earlier->trail;
      return NULL;
    }
  }
  Incident *incident = g_new(Incident, 1);
  *incident = (Incident){.finding = {.kind = kind,
                                     .severity = SEVERITY_ERROR,
                                     .file = session->trace->run.file,
                                     .launch = NONE,
                                     .block = NONE,
                                     .thread = NONE,
                                     .step = NONE,
                                     .count = 1},
                         .trail = {(int32_t)session->timeline->len - 1, NONE, NONE, false}};
  finding_add_line(&incident->finding, session->line);
  g_ptr_array_add(session->incidents, incident);
  session->cause = &incident->trail;
  return &incident->finding;
}

CudaError session_answer(Session *session, uint64_t address, const void *bytes, size_t size)
{
  if (!address)
    return CUDA_INVALID_VALUE;
  process_store(session->process, address, bytes, size);
  return CUDA_OK;
}

/* A GPU prints when the host waits for it. */
static void wait_for_kernels(Session *session)
{
  const GString *printed = session->execution->printed;
  process_print(session->process, printed->str + session->printed_by_kernels,
                printed->len - session->printed_by_kernels);
  session->printed_by_kernels = printed->len;
  if (!session->sticky.code)
    session->sticky = session->pending;
}

static Failure dispatch(Session *session, const Api *api, const uint64_t *values)
{
  if (api->traits & API_WAITS)
    wait_for_kernels(session);
  if (api->kind == HOST_CALL_CHECK) {
    Failure last = session->sticky.code ? session->sticky : session->last;
    if (api->traits & API_CLEARS)
      session->last = (Failure){0};
    return last;
  }
  if (session->sticky.code && !(api->traits & API_DESPITE_FAULT))
    return session->sticky;
  CudaError code = api->function ? api->function(session, values) : CUDA_OK;
  if (code)
    session->last = (Failure){code, session->cause};
  return (Failure){code, session->cause};
}

/* Returns whether the trail now leads to the call at hand. <<< >>> itself returns nothing. */
static bool extend_trail(const Session *session, const Api *api, Failure failure)
{
  int32_t here = (int32_t)session->timeline->len - 1;
  Trail *trail = failure.trail;
  if (!trail)
    return false;
  if (failure.code && api->kind != HOST_CALL_LAUNCH && trail->returned == NONE) {
    trail->returned = here;
    trail->is_ignored = session->is_ignored;
  }
  if (failure.code && api->kind == HOST_CALL_CHECK && trail->checked == NONE)
    trail->checked = here;
  return trail->happened == here || trail->returned == here || trail->checked == here;
}

static void read_site(Session *session, const WireMessage *call)
{
  g_auto(GStrv) parts = g_strsplit(call->site, ",", 3);
  unsigned count = g_strv_length(parts);
  session->line = call->line;
  session->cause = NULL;
  session->is_ignored = call->site[0] == 'i';
  for (unsigned i = 1; i <= G_N_ELEMENTS(session->names); i++)
    session->names[i - 1] = i < count && *parts[i] ? trace_keep(session->trace, parts[i]) : NULL;
}

static CudaError serve(Session *session, const WireMessage *call)
{
  const Api *api = api_find(call->name);
  if (!api)
    return CUDA_INVALID_VALUE;
  read_site(session, call);
  if (api->traits & API_UNLISTED)
    return api->function ? api->function(session, call->values) : CUDA_OK;

  session_add_row(session, api->kind, api->name);
  Failure failure = dispatch(session, api, call->values);
  HostCall *row = session_row(session);
  row->code = (int32_t)failure.code;
  row->returned = cuda_error_words(failure.code);
  bool matters = extend_trail(session, api, failure) || row->launch != NONE;
  if (!matters && session->timeline->len > TRACE_MAX_PLAIN_CALLS)
    g_array_set_size(session->timeline, session->timeline->len - 1);
  return failure.code;
}

static bool check_start(Session *session, GError **error)
{
  if (!process_next_call(session->process, &(WireMessage){0})) {
    g_autofree char *said = g_utf8_make_valid(session->process->printed->str, -1);
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
                "%s could not start; it may use %d GiB of memory. %s", session->setup->source.file,
                SANDBOX_MEMORY_GIB, g_strchomp(said));
    return false;
  }
  process_return(session->process, CUDA_OK);
  return true;
}

bool session_run(Session *session, const Spawn *spawn, GError **error)
{
  session->process = process_start(spawn, error);
  if (!session->process || !check_start(session, error))
    return false;
  int64_t deadline = g_get_monotonic_time() + ((int64_t)SESSION_MAX_SECONDS * G_USEC_PER_SEC);
  const char *stop_reason = NULL;
  Severity severity = SEVERITY_ERROR;
  WireMessage call;
  for (int count = 0; !session->error && process_next_call(session->process, &call); count++) {
    if (count == SESSION_MAX_CALLS) {
      stop_reason =
          trace_printf(session->trace, "%s CUDA calls", session_number(session, SESSION_MAX_CALLS));
    } else if (g_get_monotonic_time() > deadline) {
      /* Checked kernels are slow, so this need not be the program's fault. */
      stop_reason = trace_printf(session->trace, "%d s of checking", SESSION_MAX_SECONDS);
      severity = SEVERITY_WARNING;
    }
    if (stop_reason)
      break;
    CudaError code = serve(session, &call);
    if (session->setback.cut_short)
      break;
    process_return(session->process, code);
  }
  process_stop(session->process);
  if (session->error) {
    g_propagate_error(error, g_steal_pointer(&session->error));
    return false;
  }
  wait_for_kernels(session);
  hurry_note_ending(session);
  incidents_add_ending(session, stop_reason, severity);
  incidents_add_leaks(session);
  buffers_mark_output(session);
  return true;
}
