/* What every finding says, and the words for those that need no more. */
#include "explain/telling.h"

bool describe_needs_recording(const Fault *fault)
{
  return fault->kind == FINDING_OUT_OF_BOUNDS || fault->kind == FINDING_MISALIGNED ||
         fault->kind == FINDING_DIVISION_BY_ZERO;
}

static const char *say_where(Trace *trace, const Fault *fault, const Finding *finding)
{
  g_autofree char *lines = words_lines(finding);
  g_autofree char *threads = words_threads(&fault->threads, "Thread");
  if (fault->first.thread == NONE) {
    *lines = 'L';
    return trace_keep(trace, lines);
  }
  g_autoptr(GString) text = g_string_new(threads);
  if (dim3_volume(trace_launch(trace, fault->first.launch)->grid) > 1)
    g_string_append_printf(text, " of block %" PRId64 "%s", fault->first.block,
                           fault->last_block > fault->first.block ? " (and other blocks)" : "");
  if (trace->launches->len > 1)
    g_string_append_printf(text, " in launch %d (%s)", fault->first.launch + 1,
                           fault->kernel->name);
  return trace_printf(trace, "%s, %s", text->str, lines);
}

static void tell_invalid_launch(const Telling *telling)
{
  Finding *finding = telling->finding;
  finding_add_line(finding, telling->fault->first.value);
  finding->field = telling->fault->field;
  finding->title =
      trace_printf(telling->trace, "CUDA would refuse to launch %s", telling->fault->kernel->name);
  finding->detail = trace_keep(telling->trace, telling->fault->reason);
}

static void tell_assert(const Telling *telling)
{
  const char *condition = program_string(telling->program, telling->fault->first.value);
  telling->finding->title = "An assert failed";
  telling->finding->formula = trace_keep(telling->trace, condition);
  telling->finding->cause =
      "The condition is false for these threads. A GPU ends the kernel there.";
}

Finding describe_fault(Trace *trace, const Fault *fault, const Program *program,
                       const Recording *recording)
{
  static void (*const tellers[FINDING_KIND_COUNT])(const Telling *) = {
      [FINDING_OUT_OF_BOUNDS] = tell_out_of_bounds,
      [FINDING_RACE] = tell_race,
      [FINDING_LOCKSTEP] = tell_race,
      [FINDING_UNINITIALIZED_READ] = tell_uninitialized,
      [FINDING_BARRIER_DIVERGENCE] = tell_divergence,
      [FINDING_WARP_MASK] = tell_warp_mask,
      [FINDING_INVALID_LAUNCH] = tell_invalid_launch,
      [FINDING_NULL_POINTER] = tell_bad_pointer,
      [FINDING_HOST_POINTER] = tell_bad_pointer,
      [FINDING_USE_AFTER_FREE] = tell_bad_pointer,
      [FINDING_MISALIGNED] = tell_bad_pointer,
      [FINDING_DIVISION_BY_ZERO] = tell_division,
      [FINDING_ASSERT] = tell_assert,
      [FINDING_NO_PROGRESS] = tell_no_progress,
  };
  Finding finding = {.kind = fault->kind,
                     .severity = fault->severity,
                     .file = trace->run.file,
                     .launch = fault->first.launch,
                     .block = fault->first.block,
                     .thread = fault->first.thread,
                     .pass = fault->first.pass,
                     .step = NONE,
                     .array = trace_keep(trace, fault->array.name),
                     .count = fault->count,
                     .has_indices = fault->array.name != NULL};
  if (finding.has_indices) {
    finding.index_min = fault->index_min;
    finding.index_max = fault->index_max;
  }
  for (unsigned i = 0; i < fault->sites->len; i++)
    finding_add_line(&finding, program_op(program, g_array_index(fault->sites, Site, i))->line);
  if (fault->first.site)
    finding.where = say_where(trace, fault, &finding);
  tellers[fault->kind](&(Telling){trace, fault, program, recording, &finding});
  return finding;
}

static const char *say_first_wrong(Trace *trace, const Evidence *evidence,
                                   const Judgement *judgement, const char *array)
{
  const Cell *cell = &evidence->output[judgement->first_wrong];
  int64_t last = judgement->first_wrong - (judgement->expect == EXPECT_EXCLUSIVE);
  g_autofree char *name = g_strdup_printf("%s[%" PRId64 "]", array, judgement->first_wrong);
  g_autofree char *held = words_contents(cell, evidence->output_type);
  g_autofree char *needed = words_range(0, last);
  if (!cell->summary)
    return trace_printf(trace, "%s is never written, and should hold %s.", name, needed);
  if (cell_holds(cell, 0, last))
    return trace_printf(
        trace,
        "%s sums the right inputs here, so its sum overflows on the way or depends on the data.",
        name);
  bool both_ranges =
      last > 0 && summary_kind(cell->summary) == SUMMARY_RANGE && summary_terms(cell->summary) > 1;
  return trace_printf(trace, "%s holds %s and should hold %s.", name, held,
                      both_ranges ? needed + strlen("inputs ") : needed);
}

Finding describe_wrong_result(Trace *trace, const Evidence *evidence, const Judgement *judgement,
                              bool on_random_input, const char *output_name, const Astray *astray)
{
  Finding finding = {.kind = FINDING_WRONG_RESULT,
                     .severity = SEVERITY_ERROR,
                     .file = trace->run.file,
                     .launch =
                         astray->is_found ? astray->launch : (int32_t)trace->launches->len - 1,
                     .block = astray->is_found ? astray->block : NONE,
                     .thread = NONE,
                     .pass = astray->pass,
                     .step = NONE,
                     .array = trace_keep(trace, output_name),
                     .count = judgement->wrong_count,
                     .has_indices = true,
                     .index_min = judgement->first_wrong,
                     .index_max = judgement->last_wrong,
                     .detail = say_first_wrong(trace, evidence, judgement, output_name),
                     .cause = astray->cause};
  finding_add_line(&finding, astray->lines[0]);
  finding_add_line(&finding, astray->lines[1]);
  finding.title =
      trace_printf(trace, "%" PRId64 " of %" PRId64 " results %s wrong%s", judgement->wrong_count,
                   judgement->length, judgement->wrong_count == 1 ? "is" : "are",
                   on_random_input ? " on a random input, though this one passes" : "");
  if (astray->is_found && (trace->launches->len > 1 || evidence->blocks > 1))
    finding.where = trace_printf(trace, "Block %" PRId64 " in launch %d (%s)", astray->block,
                                 astray->launch + 1, trace_launch(trace, astray->launch)->kernel);
  return finding;
}
