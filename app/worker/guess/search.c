/* Tells when a run has come to a dead end, and tries the detours around it. */
#include "guess/search.h"

#include "base/error.h"
#include "guess/plans.h"
#include "setup/example.h"

#include <string.h>

typedef struct {
  const Bench *bench;
  const Setup *setup;
  Target first;
} Search;

static Target first_choice(const Compiled *compiled, const Setup *setup)
{
  HostEntry *host =
      compiled->host ? host_code_choose(compiled->host, setup, compiled->program) : NULL;
  return (Target){.host = host,
                  .kernel = host ? NULL : bare_kernel_choose(compiled->program, setup, NULL),
                  .is_hurried = host && host_entry_is_main(host) && !setup->entry.name &&
                                !example_is_unedited(setup)};
}

static bool has_run_a_block(const Trace *trace)
{
  for (unsigned i = 0; i < trace->launches->len; i++)
    if (trace_launch(trace, i)->blocks_run)
      return true;
  return false;
}

static bool has_error(const Trace *trace)
{
  return trace_count_findings(trace, SEVERITY_ERROR) > 0;
}

/* The reason in "file:12: error: the reason: give this.", as a clause. */
static char *tell_error(const GError *error)
{
  g_autofree char *line = g_strndup(error->message, strcspn(error->message, "\n"));
  g_autoptr(GRegex) frills =
      g_regex_new("^.*?:\\d+(:\\d+)?: (error: )?|: (give|call|launch) .*", G_REGEX_RAW, 0, NULL);
  char *clause = g_regex_replace_literal(frills, line, -1, 0, "", 0, NULL);
  if (clause && g_str_has_suffix(clause, "."))
    clause[strlen(clause) - 1] = '\0';
  return clause;
}

/* How a program dies that takes its missing arguments for granted. */
static bool is_crash(const Finding *finding)
{
  return finding->launch == NONE &&
         (finding->kind == FINDING_NULL_POINTER || finding->kind == FINDING_ASSERT ||
          finding->kind == FINDING_DIVISION_BY_ZERO);
}

/* A main that lacks nothing and still fails has a fault, which is the answer. */
static char *obstacle_in_main(const Search *search, const Attempt *attempt)
{
  const Trace *trace = attempt->trace;
  const Setback *setback = &attempt->setback;
  if (trace->verdict.result != RESULT_UNCHECKED)
    return NULL;
  if (setback->cut_short && !(has_error(trace) && has_run_a_block(trace)))
    return g_strdup_printf("main is cut short (%s)", setback->cut_short);
  if (setback->missing_file && !(has_run_a_block(trace) && trace->run.n))
    return g_strdup_printf("main can't open the file %s", setback->missing_file);
  if (trace->launches->len)
    return NULL;
  if (search->first.host->reads_arguments &&
      (!has_error(trace) || is_crash(trace_finding(trace, 0))))
    return g_strdup_printf("With no arguments, main %s",
                           has_error(trace) ? "crashes" : "launches nothing");
  return has_error(trace) ? NULL : g_strdup("main launches nothing");
}

/* Whether another entry could fare better. */
static bool is_about_entry(const Search *search, const GError *error)
{
  if (g_error_matches(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP))
    return !target_is_main(search->first) && !search->setup->entry.arguments;
  if (g_error_matches(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT))
    return target_is_main(search->first);
  /* A wrapper lacks a function. A kernel that can't be run is the answer, since it may be the scan.
   */
  return g_error_matches(error, UPSWEEP_ERROR, UPSWEEP_ERROR_UNSUPPORTED) && search->first.host &&
         search->first.host->error && !target_is_main(search->first);
}

/* What stood in the way of a scan, as a sentence's start; NULL if nothing did. */
static char *find_obstacle(const Search *search, const Attempt *attempt)
{
  const Trace *trace = attempt->trace;
  Target first = search->first;
  if (!first.host && !first.kernel)
    return g_strdup("No kernel is named like a scan");
  const char *name = target_name(first);
  if (attempt->error) {
    g_autofree char *reason = tell_error(attempt->error);
    return is_about_entry(search, attempt->error)
               ? g_strdup_printf("%s can't be run as it is (%s)", name, reason)
               : NULL;
  }
  if (target_is_main(first))
    return obstacle_in_main(search, attempt);
  if (!search->setup->launch.block && detour_fixed_length(search->setup, first, trace))
    return g_strdup_printf("%s takes no length, and reaches past n", name);
  if (first.host && !has_run_a_block(trace))
    return g_strdup_printf("%s runs no kernel at this size", name);
  if (first.host && trace->verdict.result == RESULT_UNCHECKED && !has_error(trace))
    return g_strdup_printf("%s gives no scan of its input", name);
  return NULL;
}

/* Ways are judged at one size and on the CPU, so that the choice doesn't hang on the user's n. */
static Attempt try_out(const Search *search, const Detour *detour)
{
  Setup trial = detour_apply(detour, search->setup);
  trial.data.n = SETUP_DEFAULT_N;
  trial.data.input = trial.launch.grid = trial.launch.block = trial.launch.shared = NULL;
  trial.launch.overrides = NULL;
  Bench bench = *search->bench;
  bench.platform.device = bench.cpu;
  bench.platform.codes = bench.compiled->codes[DEVICE_CPU];
  return attempt_run(&bench, detour->target, &trial,
                     (Request){.record = RECORD_OUTCOME, .launch = NONE});
}

static bool is_like_a_trial(const Search *search)
{
  const Setup *setup = search->setup;
  return (target_is_main(search->first) ||
          (setup->data.n == SETUP_DEFAULT_N && !setup->data.input)) &&
         !setup->launch.grid && !setup->launch.block && !setup->launch.shared &&
         !setup->launch.overrides;
}

static bool leads_to_scan(const Search *search, const Detour *detour)
{
  g_auto(Attempt) attempt = try_out(search, detour);
  const Trace *trace = attempt.trace;
  if (!trace || !has_run_a_block(trace))
    return false;
  /* An argument that is not the size may be its logarithm, which n must not be let loose on. */
  bool takes_n = detour->program_arguments && strchr(detour->program_arguments, '{');
  if (takes_n && trace->verdict.output_length && trace->verdict.output_length != SETUP_DEFAULT_N)
    return false;
  /* That would be our buffer's fault. */
  if (!target_is_main(detour->target) && !detour->pad &&
      detour_fixed_length(search->setup, detour->target, trace))
    return false;
  if (detour->proof == PROOF_CLEAN)
    return trace->verdict.result == RESULT_RIGHT && !has_error(trace);
  return trace->verdict.result != RESULT_UNCHECKED ||
         (detour->proof == PROOF_FAULT && has_error(trace));
}

/* Returns a detour whose note is now a whole sentence, or NULL. */
static Detour *find_detour(const Search *search, const Attempt *attempt)
{
  g_autofree char *obstacle = find_obstacle(search, attempt);
  g_auto(Attempt) trial = {0};
  if (obstacle && !is_like_a_trial(search)) {
    trial = try_out(search, &(Detour){.target = search->first});
    attempt = &trial;
    g_free(obstacle);
    obstacle = find_obstacle(search, attempt);
  }
  if (!obstacle)
    return NULL;
  g_autoptr(GPtrArray) detours =
      detours_list(search->bench->compiled, search->setup, search->first, attempt->trace);
  for (unsigned i = 0; i < detours->len; i++) {
    if (!leads_to_scan(search, detours->pdata[i]))
      continue;
    Detour *detour = g_ptr_array_steal_index(detours, i);
    g_autofree char *instead = detour->note;
    detour->note = g_strdup_printf("%s, so %s.", obstacle, instead);
    return detour;
  }
  return NULL;
}

static Attempt take_detour(const Search *search, const Detour *detour, Request request)
{
  Setup setup = detour_apply(detour, search->setup);
  Attempt attempt = attempt_run(search->bench, detour->target, &setup, request);
  if (attempt.trace)
    trace_add_note(attempt.trace, "%s", detour->note);
  if (attempt.trace && detour->program_arguments)
    trace_qualify_first_error(attempt.trace, "The arguments of main are our guess.");
  return attempt;
}

static Attempt find_way(const Search *search, Request request)
{
  const Setup *setup = search->setup;
  Compiled *compiled = search->bench->compiled;
  /* The way around a main is remembered, since finding that it leads nowhere can take long. */
  bool is_remembered = target_is_main(search->first) && !setup->entry.program_arguments;
  if (is_remembered && compiled->detour)
    return take_detour(search, compiled->detour, request);

  Attempt attempt = attempt_run(search->bench, search->first, setup, request);
  if (request.record == RECORD_AS_WRITTEN || example_is_unedited(setup))
    return attempt;
  Detour *detour = find_detour(search, &attempt);
  g_autofree char *obstacle = attempt.setback.cut_short ? find_obstacle(search, &attempt) : NULL;
  if (!detour && !obstacle)
    return attempt;
  attempt_clear(&attempt);
  if (!detour) /* there is nothing else to run, so main gets all the time that it may have */
    return attempt_run(search->bench, (Target){.host = search->first.host}, setup, request);
  attempt = take_detour(search, detour, request);
  if (is_remembered)
    compiled->detour = detour;
  else
    detour_free(detour);
  return attempt;
}

Trace *entry_search_run(const Bench *bench, const Setup *setup, Request request, GError **error)
{
  Attempt attempt =
      find_way(&(Search){bench, setup, first_choice(bench->compiled, setup)}, request);
  /* If what is left of a file is no scan, then what was left out of it is the answer. */
  const GError *loss = setup->entry.name ? NULL : bench->compiled->loss;
  if (loss &&
      (!attempt.trace ||
       (attempt.trace->verdict.result == RESULT_UNCHECKED && !has_error(attempt.trace))) &&
      (!attempt.error || g_error_matches(attempt.error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP))) {
    attempt_clear(&attempt);
    attempt.error = g_error_copy(loss);
  }
  if (attempt.error)
    g_propagate_error(error, attempt.error);
  return attempt.trace;
}
