/* Chooses the block to view, and turns faults into findings and marks. */
#include "explain/report.h"

#include "base/error.h"
#include "explain/blame.h"
#include "explain/describe.h"
#include "judge/verdict.h"
#include "record/detail.h"
#include "record/handoffs.h"
#include "setup/host-setup.h"
#include "source/grid-origin.h"

#include <string.h>

/* Explaining a fault in a block that is not on view takes a replay. */
enum { MAX_EXPLAINING_REPLAYS = 4, MAX_ASTRAY_HOPS = 4 };

typedef struct {
  const Inquiry *inquiry;
  Execution *execution;
  Assessment verdict;
  Trace *trace;
  Detail *detail; /* of the block on view; nullable */
  Astray astray;
  unsigned replays;
  GError **device_error; /* where a replay leaves a failure of the GPU */
} Conclusion;

Plan inquiry_plan(Request request)
{
  if (request.record == RECORD_OUTCOME)
    return (Plan){.view = VIEW_NOTHING};
  bool is_chosen = request.launch != NONE;
  return (Plan){.view = {.launch = is_chosen ? request.launch : 0,
                         .block = is_chosen ? MAX(request.block, 0) : 0}};
}

/* Copying a struct that is half filled in reads undefined bytes, and harms nothing. */
static bool is_reported(Fault *fault)
{
  bool is_harmless = fault->kind == FINDING_UNINITIALIZED_READ &&
                     fault->severity == SEVERITY_WARNING &&
                     fault->array.mapping.mapped == MAPPED_LOCAL;
  return !fault->cause && !is_harmless;
}

static int compare_faults(const void *a_pointer, const void *b_pointer)
{
  const Fault *a = *(Fault *const *)a_pointer;
  const Fault *b = *(Fault *const *)b_pointer;
  if (a->severity != b->severity)
    return (int)b->severity - (int)a->severity;
  int64_t order[] = {a->first.launch - b->first.launch, a->first.block - b->first.block,
                     (int64_t)a->first.pass - b->first.pass};
  for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
    if (order[i])
      return order[i] < 0 ? -1 : 1;
  return 0;
}

static void fold_same_value_races(Faults *faults)
{
  for (unsigned i = 0; i < faults->all->len; i++) {
    Fault *warning = g_ptr_array_index(faults->all, i);
    for (unsigned k = 0; warning->variant == VARIANT_SAME_VALUE && k < faults->all->len; k++) {
      Fault *race = g_ptr_array_index(faults->all, k);
      if ((race->kind == FINDING_RACE || race->kind == FINDING_LOCKSTEP) && race != warning &&
          race->kernel == warning->kernel && race->array.name == warning->array.name)
        fault_follows(warning, race);
    }
  }
}

/* A cause is as grave as its worst consequence. */
static GPtrArray *reported_faults(Faults *faults, Fault *cause_of_wrong_result)
{
  fold_same_value_races(faults);
  if (cause_of_wrong_result)
    fault_root(cause_of_wrong_result)->severity = SEVERITY_ERROR;
  for (unsigned i = 0; i < faults->all->len; i++) {
    Fault *fault = g_ptr_array_index(faults->all, i);
    fault_root(fault)->severity = MAX(fault_root(fault)->severity, fault->severity);
  }
  GPtrArray *reported = g_ptr_array_new();
  for (unsigned i = 0; i < faults->all->len; i++)
    if (is_reported(g_ptr_array_index(faults->all, i)))
      g_ptr_array_add(reported, g_ptr_array_index(faults->all, i));
  g_ptr_array_sort(reported, compare_faults);
  return reported;
}

static bool has_recorded(const Execution *execution, View view)
{
  return execution->recording && view_equal(execution->recording->view, view);
}

static View block_of(const Fault *fault)
{
  return (View){.launch = fault->first.launch, .block = fault->first.block};
}

static View view_for(const Conclusion *conclusion, int32_t launch, int64_t block)
{
  const Inquiry *inquiry = conclusion->inquiry;
  if (inquiry->request.launch != NONE && inquiry->request.block != NONE)
    return (View){.launch = launch, .block = block};
  return view_around(inquiry->calls, conclusion->execution->launches, launch, block);
}

/* NULL if it fails. Past a limit that only costs some words, but a failed GPU ends the run. */
static Execution *replay_with(const Conclusion *conclusion, Plan plan)
{
  const Inquiry *inquiry = conclusion->inquiry;
  if (*conclusion->device_error)
    return NULL;
  g_autoptr(GError) failure = NULL;
  Execution *replay = execution_run(&inquiry->platform, &plan, inquiry->calls, &failure);
  if (g_error_matches(failure, UPSWEEP_ERROR, UPSWEEP_ERROR_DEVICE))
    *conclusion->device_error = g_steal_pointer(&failure);
  return replay;
}

static Execution *replay_view(const Conclusion *conclusion, View view)
{
  return replay_with(conclusion, (Plan){.view = view, .stop_after_view = true});
}

static Occurrence last_writer(const Conclusion *conclusion, uint64_t address, int32_t before_launch)
{
  const GArray *launches = conclusion->execution->launches;
  if (launches->len == 1 && g_array_index(launches, Launch, 0).blocks_run == 1)
    return (Occurrence){.site = before_launch > 0};
  Plan plan = {.view = VIEW_NOTHING, .watch = address, .watch_before = before_launch};
  g_autoptr(Execution) replay = replay_with(conclusion, plan);
  return replay ? replay->last_writer : (Occurrence){0};
}

static void name_grid_origin(Conclusion *conclusion, int32_t launch)
{
  const Inquiry *inquiry = conclusion->inquiry;
  if (!inquiry->host_setup || host_setup_override(inquiry->host_setup, launch, FIELD_GRID))
    return;
  const Call *call = &g_array_index(inquiry->calls, Call, 0);
  while (call->kind != CALL_LAUNCH || launch--)
    call++;
  unsigned line = call->line;
  g_autofree char *origin =
      grid_origin_find(inquiry->host_setup->source.text, call->kernel->name, &line);
  if (!origin)
    return;
  Astray *astray = &conclusion->astray;
  astray->grid_line = line;
  astray->cause = trace_printf(conclusion->trace, "%s That grid comes from line %u: %s.",
                               astray->cause, line, origin);
}

/* A cell that a later launch should have finished, and didn't reach, is no fault of its writer. */
static bool blame_short_launch(Conclusion *conclusion, uint64_t address, int32_t written,
                               int32_t read)
{
  const Execution *execution = conclusion->execution;
  int64_t index = region_index(memory_find(execution->memory, address), address);
  Handoff writes;
  if (!handoffs_find_short_launch(execution->handoffs, execution->launches, address_array(address),
                                  index, written, read, &writes))
    return false;
  const Launch *launch = &g_array_index(execution->launches, Launch, writes.launch);
  conclusion->astray.cause = trace_printf(
      conclusion->trace,
      "%s Nothing writes that cell after launch %d: launch %d (%s, with a grid of %" G_GINT64_FORMAT
      ") reaches only cells %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ".",
      conclusion->astray.cause, written + 1, writes.launch + 1, launch->kernel,
      dim3_volume(launch->grid), writes.index_min, writes.index_max);
  name_grid_origin(conclusion, writes.launch);
  return true;
}

/* Follows the first wrong output back, from block to block, to where it went astray. */
static void find_astray(Conclusion *conclusion)
{
  const Execution *execution = conclusion->execution;
  const Judgement *judgement = &conclusion->verdict.judgement;
  Astray *astray = &conclusion->astray;
  Wanted wanted = {.address = execution->output.address +
                              (judgement->first_wrong * type_size(execution->output.type)),
                   .last = judgement->first_wrong - (judgement->expect == EXPECT_EXCLUSIVE)};
  int32_t before = (int32_t)execution->launches->len;
  for (int hop = 0; hop < MAX_ASTRAY_HOPS && wanted.address; hop++) {
    Occurrence writer = last_writer(conclusion, wanted.address, before);
    if (!writer.site ||
        (hop && blame_short_launch(conclusion, wanted.address, writer.launch, before)))
      return;
    View view = view_for(conclusion, writer.launch, writer.block);
    g_autoptr(Execution) replay =
        has_recorded(execution, view) ? NULL : replay_view(conclusion, view);
    const Recording *recording = replay ? replay->recording : execution->recording;
    if (!recording)
      return;
    g_autoptr(Trace) scratch = trace_new();
    g_autoptr(Detail) own = recording == execution->recording && conclusion->detail
                                ? NULL
                                : detail_new(scratch, recording);
    astray_find(own ? own : conclusion->detail, &wanted, conclusion->trace, astray);
    before = view.launch;
  }
}

static void add_marks(Conclusion *conclusion, const Fault *fault, Finding *finding)
{
  Trace *trace = conclusion->trace;
  const Detail *detail = conclusion->detail;
  if (!detail || !trace->steps->len)
    return;

  for (unsigned i = 0; i < fault->marks->len; i++) {
    Occurrence located = detail_locate(detail, g_array_index(fault->marks, Occurrence, i));
    const Occurrence *occurrence = &located;
    Mark mark = {.finding = (int32_t)trace->findings->len,
                 .step = detail_step(detail, occurrence),
                 .array = detail_array(detail, occurrence->address),
                 .thread = occurrence->thread};
    if (i == 0)
      finding->step = mark.step;
    if (fault->kind == FINDING_OUT_OF_BOUNDS)
      return;
    if (mark.array != NONE)
      mark.index = region_index(&fault->array, occurrence->address);
    if (i == 0 && view_has(detail->recording->view, fault->first.launch, fault->first.block))
      mark.label = describe_mark(trace, fault, conclusion->inquiry->platform.program);

    g_array_append_val(trace->marks, mark);
  }
}

static uint32_t consequences_of(const Conclusion *conclusion, const Fault *cause)
{
  const GPtrArray *all = conclusion->execution->faults->all;
  uint32_t kinds = 0;
  for (unsigned i = 0; i < all->len; i++)
    if (fault_root(g_ptr_array_index(all, i)) == cause)
      kinds |= 1U << ((Fault *)g_ptr_array_index(all, i))->kind;
  if (conclusion->verdict.cause && fault_root(conclusion->verdict.cause) == cause)
    kinds |= 1U << FINDING_WRONG_RESULT;
  return kinds & ~(1U << cause->kind);
}

static void add_finding(Conclusion *conclusion, const Fault *fault)
{
  const Execution *execution = conclusion->execution;
  bool is_recorded = has_recorded(execution, block_of(fault));
  bool replays = !is_recorded && conclusion->inquiry->request.record != RECORD_OUTCOME &&
                 describe_needs_recording(fault) && conclusion->replays++ < MAX_EXPLAINING_REPLAYS;
  g_autoptr(Execution) replay = replays ? replay_view(conclusion, block_of(fault)) : NULL;
  const Recording *recording = is_recorded ? execution->recording : NULL;
  Finding finding = describe_fault(conclusion->trace, fault, execution->platform.program,
                                   replay ? replay->recording : recording);
  finding.consequences = consequences_of(conclusion, fault);
  add_marks(conclusion, fault, &finding);
  g_array_append_val(conclusion->trace->findings, finding);
}

static void add_wrong_result(Conclusion *conclusion)
{
  Trace *trace = conclusion->trace;
  const Execution *execution = conclusion->execution;
  const Astray *astray = &conclusion->astray;
  Evidence evidence = inquiry_evidence(execution);
  Finding finding = describe_wrong_result(
      trace, &evidence, &conclusion->verdict.judgement, conclusion->verdict.failed_random,
      memory_find(execution->memory, execution->output.address)->name, astray);
  if (!finding.line_count)
    finding_add_line(&finding, execution->faults->kernel->line);
  if (astray->is_found && conclusion->detail && has_recorded(execution, astray->view)) {
    Mark mark = astray->mark;
    mark.finding = (int32_t)trace->findings->len;
    finding.step = mark.step;
    g_array_append_val(trace->marks, mark);
  } else if (conclusion->detail && trace->steps->len && !astray->is_found) {
    finding.step = (int32_t)trace->steps->len - 1;
  }
  g_array_append_val(trace->findings, finding);
}

static void write_trace(Conclusion *conclusion, const GPtrArray *faults, bool has_wrong_result)
{
  Trace *trace = conclusion->trace;
  const Execution *execution = conclusion->execution;
  for (unsigned i = 0; i < execution->launches->len; i++) {
    Launch launch = g_array_index(execution->launches, Launch, i);
    launch.kernel = trace_keep(trace, launch.kernel);
    g_array_append_val(trace->launches, launch);
  }
  verdict_write(&conclusion->verdict, execution,
                conclusion->inquiry->request.record != RECORD_OUTCOME, trace);
  trace->verdict.expect_guessed =
      conclusion->inquiry->expect == EXPECT_GUESS && trace->verdict.expect != EXPECT_NONE;
  g_autofree char *printed =
      g_utf8_make_valid(execution->printed->str, (gssize)execution->printed->len);
  g_array_append_vals(trace->printed, printed, strlen(printed));

  trace->view.banks = execution->platform.model->banks;
  if (conclusion->inquiry->request.record == RECORD_DETAIL)
    handoffs_write(execution->handoffs, trace);

  unsigned next = 0;
  for (;
       next < faults->len && ((Fault *)g_ptr_array_index(faults, next))->severity == SEVERITY_ERROR;
       next++)
    add_finding(conclusion, g_ptr_array_index(faults, next));
  if (has_wrong_result)
    add_wrong_result(conclusion);
  for (; next < faults->len; next++)
    add_finding(conclusion, g_ptr_array_index(faults, next));
}

/* What was asked for; otherwise where the first error is; otherwise the start. */
static View best_view(const Conclusion *conclusion, const GPtrArray *faults, bool has_wrong_result)
{
  Request request = conclusion->inquiry->request;
  const Fault *first = faults->len ? g_ptr_array_index(faults, 0) : NULL;
  if (request.launch != NONE)
    return view_for(conclusion, request.launch, MAX(request.block, 0));
  if (first && first->first.block != NONE &&
      (first->severity == SEVERITY_ERROR || !has_wrong_result))
    return view_for(conclusion, first->first.launch, first->first.block);
  return conclusion->astray.is_found ? conclusion->astray.view : view_for(conclusion, 0, 0);
}

static bool conclude(const Inquiry *inquiry, Execution *first, bool may_replay, Trace *trace,
                     GError **error)
{
  g_autoptr(Execution) execution = first;
  Request request = inquiry->request;
  g_autoptr(GError) device_error = NULL;
  Conclusion conclusion = {
      .inquiry = inquiry, .execution = execution, .trace = trace, .device_error = &device_error};
  if (!verdict_reach(inquiry, execution, &conclusion.verdict, error))
    return false;
  g_autoptr(GPtrArray) faults = reported_faults(execution->faults, conclusion.verdict.cause);
  bool has_wrong_result =
      conclusion.verdict.judgement.result == RESULT_WRONG && !conclusion.verdict.cause;
  bool may_move = request.record == RECORD_DETAIL && may_replay &&
                  (execution->launches->len > 1 || inquiry_evidence(execution).blocks > 1);

  g_autoptr(Detail) detail = NULL;
  if (request.record == RECORD_DETAIL && execution->recording && !may_move)
    conclusion.detail = detail = detail_new(trace, execution->recording);
  if (has_wrong_result && request.record != RECORD_OUTCOME)
    find_astray(&conclusion);
  if (may_move && !device_error) {
    View view = best_view(&conclusion, faults, has_wrong_result);
    if (!view_equal(view, execution->plan.view)) {
      Execution *moved =
          execution_run(&inquiry->platform, &(Plan){.view = view}, inquiry->calls, error);
      return moved && conclude(inquiry, moved, false, trace, error);
    }
    conclusion.detail = detail =
        execution->recording ? detail_new(trace, execution->recording) : NULL;
  }
  write_trace(&conclusion, faults, has_wrong_result);
  if (!device_error)
    return true;
  g_propagate_error(error, g_steal_pointer(&device_error));
  return false;
}

bool inquiry_conclude(const Inquiry *inquiry, Execution *first, Trace *trace, GError **error)
{
  return conclude(inquiry, first, true, trace, error);
}
