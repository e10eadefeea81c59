/* Summaries prove a result right, but never wrong: that always takes an input on which it is. */
#include "judge/verdict.h"

enum { RACY_KINDS = 1 << FINDING_RACE | 1 << FINDING_LOCKSTEP };

Evidence execution_evidence(const Execution *execution)
{
  Evidence evidence = {.input_type = execution->input.type,
                       .output_type = execution->output.type,
                       .input = execution->input.cells,
                       .output = execution->output.cells,
                       .input_length = execution->input.length,
                       .output_length = execution->output.length,
                       .ends_on_host = execution->ends_on_host && !execution->seen.steered};
  for (unsigned i = 0; i < execution->launches->len; i++) {
    const Launch *launch = &g_array_index(execution->launches, Launch, i);
    evidence.blocks = launch->blocks_run;
    evidence.additions += launch->additions;
  }
  return evidence;
}

Judgement execution_judge(const Execution *execution, Expect expect)
{
  Evidence evidence = execution_evidence(execution);
  Judgement unfinished = {.expect = EXPECT_NONE, .reason = "the run did not finish"};
  if (execution->is_incomplete && (execution->is_halted || !evidence.additions))
    return unfinished;
  /* A refused launch, such as one of no blocks, may have had nothing left to do. */
  Judgement judgement = result_judge(&evidence, expect);
  return execution->is_incomplete && judgement.result != RESULT_RIGHT ? unfinished : judgement;
}

static bool has_error(const Execution *execution, uint32_t kinds)
{
  for (unsigned i = 0; i < execution->faults->all->len; i++) {
    const Fault *fault = g_ptr_array_index(execution->faults->all, i);
    if (fault->severity == SEVERITY_ERROR && kinds >> fault->kind & 1 &&
        !fault_is_in_host_code(fault))
      return true;
  }
  return false;
}

/* The site that tainted the first wrong output, if every wrong output is tainted; else 0. */
static Site common_taint(const Execution *execution, const Judgement *judgement)
{
  Evidence evidence = execution_evidence(execution);
  Reference reference = reference_start(&evidence, judgement->expect);
  for (int64_t i = 0; i < judgement->length; i++)
    if (!reference_next(&reference, NULL) &&
        summary_kind(evidence.output[i].summary) != SUMMARY_TAINTED)
      return 0;
  Summary first = evidence.output[judgement->first_wrong].summary;
  return summary_fault_site(first) ? summary_fault_site(first) : summary_uninitialized_site(first);
}

/* The bad index of a store that has put right sums in the wrong cells of the output, or NULL. */
static Fault *find_misplacing_store(const Execution *execution, const Judgement *judgement)
{
  Evidence evidence = execution_evidence(execution);
  for (unsigned i = 0; i < execution->faults->all->len; i++) {
    Fault *fault = g_ptr_array_index(execution->faults->all, i);
    const Occurrence *first = &fault->first;
    if (fault->kind == FINDING_OUT_OF_BOUNDS && first->is_write &&
        address_array(first->address) == address_array(execution->output.address) &&
        result_is_misplaced(&evidence, judgement, &(Cell){first->value, first->summary}))
      return fault;
  }
  return NULL;
}

/* A race is only known after the fact, so a replay follows what the racing accesses touch. */
static bool find_cause(const Replayable *run, Execution *execution, Assessment *verdict,
                       GError **error)
{
  Faults *faults = execution->faults;
  Site taint = verdict->failed_random ? 0 : common_taint(execution, &verdict->judgement);
  if (taint)
    verdict->cause = faults_at_site(faults, taint, ~(uint32_t)RACY_KINDS);
  if (!verdict->cause && !verdict->failed_random)
    verdict->cause = find_misplacing_store(execution, &verdict->judgement);
  if (verdict->cause || !has_error(execution, RACY_KINDS))
    return true;

  g_autofree uint8_t *suspects = g_malloc0(faults->program->ops->len);
  for (unsigned i = 0; i < faults->all->len; i++) {
    const Fault *fault = g_ptr_array_index(faults->all, i);
    for (unsigned k = 0; RACY_KINDS >> fault->kind & 1 && k < fault->sites->len; k++)
      suspects[g_array_index(fault->sites, Site, k)] |= fault->severity == SEVERITY_ERROR;
  }
  RunOptions options = {
      .view = VIEW_NOTHING, .suspects = suspects, .randomize_input = verdict->failed_random};
  g_autoptr(Execution) replay = execution_run(&run->platform, &options, run->calls, error);
  taint = replay && !replay->is_incomplete ? common_taint(replay, &verdict->judgement) : 0;
  if (taint)
    verdict->cause = faults_at_site(faults, taint, RACY_KINDS);
  return replay != NULL;
}

/* A replay can't follow the host's own arithmetic, so it can't change that program's input. */
static bool host_computes(const GArray *calls)
{
  for (unsigned i = 0; i < calls->len; i++)
    if (g_array_index(calls, Call, i).is_derived)
      return true;
  return false;
}

static bool is_all_flags(const Values *input)
{
  for (int64_t i = 0; i < input->length; i++)
    if (input->cells[i].value != 0 && input->cells[i].value != value_from_integer(input->type, 1))
      return false;
  return true;
}

static bool try_random_input(const Replayable *run, const Execution *execution, Assessment *verdict,
                             GError **error)
{
  RunOptions options = {.view = VIEW_NOTHING, .randomize_input = true};
  g_autoptr(Execution) replay = execution_run(&run->platform, &options, run->calls, error);
  if (!replay)
    return false;
  /* With a guess, a kernel that scans flags must not be held to a scan of other numbers. */
  Judgement judgement = execution_judge(replay, run->expect);
  if (judgement.result == RESULT_WRONG || !is_all_flags(&execution->input))
    judgement = execution_judge(replay, verdict->judgement.expect);
  verdict->passed_random = judgement.result == RESULT_RIGHT;
  verdict->failed_random = judgement.result == RESULT_WRONG;
  if (judgement.result != RESULT_UNCHECKED)
    verdict->judgement = judgement;
  return true;
}

bool verdict_reach(const Replayable *run, Execution *execution, Assessment *verdict, GError **error)
{
  *verdict = (Assessment){.judgement = execution_judge(execution, run->expect)};
  if (verdict->judgement.result == RESULT_RIGHT) {
    bool follows_ranges = verdict->judgement.ranges_are_exact && !execution->seen.steered;
    verdict->is_proved = follows_ranges && !has_error(execution, ANY_KIND);
    if (!follows_ranges && !host_computes(run->calls) &&
        !try_random_input(run, execution, verdict, error))
      return false;
  }
  return verdict->judgement.result != RESULT_WRONG || find_cause(run, execution, verdict, error);
}

static const char *sentence(const Assessment *verdict, const Execution *execution, Trace *trace)
{
  const Judgement *judgement = &verdict->judgement;
  if (judgement->result == RESULT_UNCHECKED)
    return trace_printf(trace, "The result is unchecked: %s.", judgement->reason);
  if (verdict->failed_random)
    return "The result is right for this input only by luck.";
  if (judgement->result == RESULT_WRONG)
    return trace_printf(trace, "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " results %s wrong.",
                        judgement->wrong_count, judgement->length,
                        judgement->wrong_count == 1 ? "is" : "are");
  if (verdict->is_proved)
    return trace_printf(trace, "Right for every input of size %" G_GINT64_FORMAT "%s.",
                        judgement->length,
                        type_is_float(execution->output.type) ? ", apart from rounding" : "");
  if (has_error(execution, ANY_KIND))
    return "The result came out right in this run, despite the errors.";
  return trace_printf(trace, "This input%s passed. Nothing is proved, since %s.",
                      verdict->passed_random ? " and a random one" : "",
                      execution->seen.steered ? "the data steered a branch or an index"
                                              : "the sums could not be followed");
}

void verdict_write(const Assessment *verdict, const Execution *execution, bool with_outputs,
                   Trace *trace)
{
  const Judgement *judgement = &verdict->judgement;
  trace->verdict.result = judgement->result;
  trace->verdict.expect = judgement->expect;
  trace->verdict.proved = verdict->is_proved;
  trace->verdict.sentence = sentence(verdict, execution, trace);
  trace->verdict.output_type = execution->output.length ? execution->output.type : TYPE_I32;
  bool ran = execution->launches->len && !g_array_index(execution->launches, Launch, 0).refused;
  trace->verdict.output_length = ran || execution->launches->len > 1 ? execution->output.length : 0;

  Evidence evidence = execution_evidence(execution);
  Reference reference = reference_start(&evidence, judgement->expect);
  for (int64_t i = 0; with_outputs && i < MIN(trace->verdict.output_length, TRACE_MAX_ARRAY_CELLS);
       i++) {
    Output output = {.cell = evidence.output[i]};
    if (i < judgement->length)
      output.wrong = !reference_next(&reference, &output.expected);
    if (verdict->failed_random && i >= judgement->first_wrong && i <= judgement->last_wrong)
      output.wrong = i == judgement->first_wrong ||
                     (summary_terms(output.cell.summary) &&
                      !cell_holds(&output.cell, 0, i - (judgement->expect == EXPECT_EXCLUSIVE)));
    g_array_append_val(trace->outputs, output);
  }
}
