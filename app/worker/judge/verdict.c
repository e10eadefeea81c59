/* Summaries prove a result right, but never wrong: that always takes an input on which it is. */
#include "judge/verdict.h"

enum { RACY_KINDS = 1 << FINDING_RACE | 1 << FINDING_LOCKSTEP };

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
  bool failed_test = verdict->tests.outcome == TESTS_FAILED;
  Site taint = failed_test ? 0 : common_taint(execution, &verdict->judgement);
  if (taint)
    verdict->cause = faults_at_site(faults, taint, ~(uint32_t)RACY_KINDS);
  if (!verdict->cause && !failed_test)
    verdict->cause = find_misplacing_store(execution, &verdict->judgement);
  if (verdict->cause || !execution_has_error(execution, RACY_KINDS))
    return true;

  g_autofree uint8_t *suspects = g_malloc0(faults->program->ops->len);
  for (unsigned i = 0; i < faults->all->len; i++) {
    const Fault *fault = g_ptr_array_index(faults->all, i);
    for (unsigned k = 0; RACY_KINDS >> fault->kind & 1 && k < fault->sites->len; k++)
      suspects[g_array_index(fault->sites, Site, k)] |= fault->severity == SEVERITY_ERROR;
  }
  RunOptions options = {.view = VIEW_NOTHING,
                        .suspects = suspects,
                        .input = failed_test ? verdict->tests.counterexample.input : NULL};
  g_autoptr(Execution) replay = execution_run(&run->platform, &options, run->calls, error);
  taint = replay && !replay->is_incomplete ? common_taint(replay, &verdict->judgement) : 0;
  if (taint)
    verdict->cause = faults_at_site(faults, taint, RACY_KINDS);
  return replay != NULL;
}

bool verdict_reach(const Replayable *run, Execution *execution, const Judgement *judgement,
                   const TestResults *tests, Assessment *verdict, GError **error)
{
  *verdict = (Assessment){.judgement = *judgement, .tests = *tests, .first_overflow = NONE};
  if (tests->outcome == TESTS_FAILED)
    verdict->judgement = tests->counterexample.judgement;
  if (verdict->judgement.result == RESULT_RIGHT && execution->input.length < run->given_length) {
    verdict->judgement = (Judgement){.expect = EXPECT_NONE,
                                     .reason = "only a part of the input is scanned in one piece"};
    verdict->tests = (TestResults){0};
  }
  if (verdict->judgement.result == RESULT_RIGHT) {
    Evidence evidence = execution_evidence(execution);
    verdict->first_overflow = result_first_overflow(&evidence, &verdict->judgement);
    verdict->is_proved = verdict->judgement.ranges_are_exact && !execution->seen.steered &&
                         !execution_has_error(execution, ANY_KIND) &&
                         tests->outcome == TESTS_PASSED && !tests->host_interferes;
  }
  return verdict->judgement.result != RESULT_WRONG || find_cause(run, execution, verdict, error);
}

static const char *why_unproved(const Execution *execution, const TestResults *tests)
{
  if (tests->host_interferes)
    return "the host code changes or refuses some inputs";
  if (execution->seen.steered)
    return "the data steered a branch or an index";
  for (int64_t i = 0; i < execution->output.length; i++)
    if (execution->output.cells[i].summary & SUMMARY_NARROWED)
      return "a sum is kept in a type that other inputs may not fit";
  return "the sums could not be followed";
}

static const char *sentence(const Assessment *verdict, const Execution *execution, Trace *trace)
{
  const Judgement *judgement = &verdict->judgement;
  if (judgement->result == RESULT_UNCHECKED)
    return trace_printf(trace, "The result is unchecked: %s.", judgement->reason);
  const TestResults *tests = &verdict->tests;
  if (tests->outcome == TESTS_FAILED)
    return "The result is right for this input only by luck.";
  if (judgement->result == RESULT_WRONG)
    return trace_printf(trace, "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " results %s wrong.",
                        judgement->wrong_count, judgement->length,
                        judgement->wrong_count == 1 ? "is" : "are");
  const char *exception = type_is_float(execution->output.type) ? ", apart from rounding" : "";
  if (verdict->is_proved)
    return trace_printf(trace, "Right for every input of size %" G_GINT64_FORMAT "%s.",
                        judgement->length,
                        verdict->first_overflow == NONE ? exception : ", apart from overflow");
  if (execution_has_error(execution, ANY_KIND))
    return "The result came out right in this run, despite the errors.";
  if (tests->outcome == TESTS_LIMITED)
    return trace_printf(trace, "Right for this input, but wrong for %s.",
                        test_input_name(tests->counterexample.kind));
  if (!tests->passed)
    return trace_printf(trace, "This input passed. Nothing is proved, since %s.",
                        why_unproved(execution, tests));
  return trace_printf(trace, "This input and %d %s passed. Nothing is proved, since %s.",
                      tests->passed, tests->passed == 1 ? "other" : "others",
                      why_unproved(execution, tests));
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
    if (verdict->tests.outcome == TESTS_FAILED && i >= judgement->first_wrong &&
        i <= judgement->last_wrong)
      output.wrong = i == judgement->first_wrong ||
                     (summary_terms(output.cell.summary) &&
                      !cell_holds(&output.cell, 0, i - (judgement->expect == EXPECT_EXCLUSIVE)));
    g_array_append_val(trace->outputs, output);
  }
}
