/* Looks for a size that works, and a small one that fails in the same way. */
#include "advice/search.h"

#include <inttypes.h>
#include <stdlib.h>

/* Below LEAST_TREE_N there is hardly a tree; up to READABLE_N every number fits on screen. */
enum { LEAST_TREE_N = 4, READABLE_N = 16, MOST_SHRUNK_N = 33 };

typedef bool (*Test)(const Trace *original, const Trace *rerun);

static bool try_size(AdviceSearch *search, int64_t n, SuggestionKind kind, Test test)
{
  g_autoptr(Setup) candidate = setup_copy(search->setup);
  candidate->data.n = n;
  g_autoptr(Trace) rerun = search_run(search, candidate);
  if (!rerun || !test(search->trace, rerun))
    return false;
  Suggestion *suggestion = suggestion_new(kind, candidate);
  static const char *const verbs[] = {
      [SUGGESTION_COMPARE] = "Compare with", [SUGGESTION_SHRINK] = "Shrink to"};
  suggestion->label = g_strdup_printf("%s n = %" PRId64, verbs[kind], n);
  g_ptr_array_add(search->suggestions, suggestion);
  return true;
}

static bool works(const Trace *original, const Trace *rerun)
{
  return trace_count_findings(rerun, SEVERITY_ERROR) == 0 &&
         (rerun->verdict.result == RESULT_RIGHT || original->verdict.result == RESULT_UNCHECKED);
}

/* The larger of two that are as near comes first, since it keeps all of the input. */
static int compare_distance(const void *a, const void *b, void *origin)
{
  int64_t first = *(const int64_t *)a - *(int64_t *)origin;
  int64_t second = *(const int64_t *)b - *(int64_t *)origin;
  return (int)(llabs(first) == llabs(second) ? second - first : llabs(first) - llabs(second));
}

void search_working_size(AdviceSearch *search)
{
  int64_t n = search->setup->data.n;
  int64_t below = INT64_C(1) << (g_bit_storage(MAX(n - 1, 1)) - 1);
  int64_t sizes[] = {n + 1,     n - 1, n + 2,     n - 2, (n | 31) + 1,
                     2 * below, below, below / 2, 1024,  SETUP_DEFAULT_N};
  qsort_r(sizes, G_N_ELEMENTS(sizes), sizeof *sizes, compare_distance, &n);
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    bool is_new = sizes[i] != n && (i == 0 || sizes[i] != sizes[i - 1]);
    if (is_new && sizes[i] >= 2 && try_size(search, sizes[i], SUGGESTION_COMPARE, works))
      return;
  }
}

static bool fails_alike(const Trace *original, const Trace *rerun)
{
  return rerun->findings->len > 0 &&
         findings_match(trace_finding(original, 0), trace_finding(rerun, 0), (Change){0});
}

void search_readable_size(AdviceSearch *search)
{
  int64_t n = search->setup->data.n;
  if (n <= READABLE_N || trace_finding(search->trace, 0)->kind == FINDING_INVALID_LAUNCH)
    return;
  /* Odd sizes have faults of their own, so an even size stays even and an odd one odd. */
  for (int64_t small = LEAST_TREE_N + n % 2; small <= MIN(n / 2, MOST_SHRUNK_N); small += 2)
    if (try_size(search, small, SUGGESTION_SHRINK, fails_alike))
      return;
}
