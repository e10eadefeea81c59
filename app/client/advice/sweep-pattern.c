/* Puts a sweep's outcomes into words. */
#include "advice/sweep.h"

#include <inttypes.h>

/* Fewer sizes than this fit any rule, so they are listed. */
enum { LEAST_FOR_A_RULE = 3, MOST_LISTED = 8 };

static int64_t at(const GArray *numbers, unsigned index)
{
  return g_array_index(numbers, int64_t, index);
}

/* NULL if they follow no simple rule. */
static char *name_rule(const GArray *numbers)
{
  if (numbers->len < LEAST_FOR_A_RULE)
    return NULL;
  int64_t first = at(numbers, 0);
  int64_t step = at(numbers, 1) - first;
  bool doubles = first > 0 && (first & (first - 1)) == 0;
  bool steps = step > 1;
  for (unsigned i = 1; i < numbers->len; i++) {
    doubles &= at(numbers, i) == 2 * at(numbers, i - 1);
    steps &= at(numbers, i) == at(numbers, i - 1) + step;
  }
  if (doubles)
    return g_strdup("the powers of two");
  if (steps && step == 2)
    return g_strdup(first % 2 ? "the odd sizes" : "the even sizes");
  return steps && first % step == 0 ? g_strdup_printf("the multiples of %" PRId64, step) : NULL;
}

static unsigned end_of_run(const GArray *numbers, unsigned start)
{
  while (start + 1 < numbers->len && at(numbers, start + 1) == at(numbers, start) + 1)
    start++;
  return start;
}

static char *list_runs(const GArray *numbers)
{
  GString *text = g_string_new(numbers->len == 1 ? "size " : "sizes ");
  unsigned start = 0;
  for (int listed = 0; start < numbers->len && listed < MOST_LISTED; listed++) {
    unsigned end = end_of_run(numbers, start);
    if (listed)
      g_string_append(text, end + 1 == numbers->len ? " and " : ", ");
    g_string_append_printf(text, "%" PRId64, at(numbers, start));
    if (end > start)
      g_string_append_printf(text, "–%" PRId64, at(numbers, end));
    start = end + 1;
  }
  if (start < numbers->len)
    g_string_append_printf(text, " and %u more", numbers->len - start);
  return g_string_free(text, FALSE);
}

char *sweep_name_sizes(const GArray *numbers)
{
  g_autofree char *rule = name_rule(numbers);
  if (!rule)
    return list_runs(numbers);
  return g_strdup_printf("%s from %" PRId64 " to %" PRId64, rule, at(numbers, 0),
                         at(numbers, numbers->len - 1));
}

static char *contrast(const GArray *passing, const GArray *failing)
{
  g_autofree char *passing_rule = name_rule(passing);
  bool name_passing =
      passing_rule || passing->len <= failing->len || end_of_run(passing, 0) + 1 == passing->len;
  g_autofree char *sizes = sweep_name_sizes(name_passing ? passing : failing);
  if (!name_passing)
    return g_strdup_printf("Every size passes but %s.", sizes);
  return g_strdup_printf("Only %s %s.", sizes, passing->len == 1 ? "passes" : "pass");
}

static char *describe_range(const GArray *sizes)
{
  g_autoptr(GArray) passing = g_array_new(FALSE, FALSE, sizeof(int64_t));
  g_autoptr(GArray) failing = g_array_new(FALSE, FALSE, sizeof(int64_t));
  unsigned unchecked = 0;
  for (unsigned i = 0; i < sizes->len; i++) {
    const SweepSize *size = &g_array_index(sizes, SweepSize, i);
    unchecked += size->outcome == OUTCOME_UNCHECKED;
    g_array_append_vals(size->outcome <= OUTCOME_UNCHECKED ? passing : failing, &size->n, 1);
  }
  if (sizes->len == 0)
    return g_strdup("No size was run.");

  g_autofree char *sentence = NULL;
  const GArray *all = passing->len ? passing : failing;
  if (all->len < sizes->len)
    sentence = contrast(passing, failing);
  else
    sentence = g_strdup_printf("%s size from %" PRId64 " to %" PRId64 " passes.",
                               passing->len ? "Every" : "No", at(all, 0), at(all, all->len - 1));
  if (unchecked == 0)
    return g_steal_pointer(&sentence);
  return g_strdup_printf("%s At %u of them no fault was found, but the result was not checked.",
                         sentence, unchecked);
}

static char *describe_samples(const SweepSize *samples, unsigned count)
{
  unsigned passed = 0;
  const SweepSize *failing = NULL;
  for (unsigned i = 0; i < count; i++) {
    passed += samples[i].outcome <= OUTCOME_UNCHECKED;
    if (!failing && samples[i].outcome > OUTCOME_UNCHECKED && samples[i].outcome != OUTCOME_NOT_RUN)
      failing = &samples[i];
  }
  if (passed == 0 || passed == count)
    return g_strdup_printf(
        passed ? "All %u larger samples pass." : "None of the %u larger samples passes.", count);
  if (!failing)
    return g_strdup_printf("Of %u larger samples, %u pass and the rest could not run.", count,
                           passed);
  return g_strdup_printf("Of %u larger samples, %u pass, and the first to fail is %" PRId64 ".",
                         count, passed, failing->n);
}

char *sweep_pattern(const GArray *sizes)
{
  const SweepSize *all = &g_array_index(sizes, SweepSize, 0);
  unsigned count = sizes->len;
  if (count > SWEEP_DEFAULT_TO && all[count - 1].n - all[0].n >= count)
    count = SWEEP_DEFAULT_TO - SWEEP_DEFAULT_FROM + 1;
  g_autoptr(GArray) range = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *all), all, count);
  g_autofree char *first = describe_range(range);
  if (count == sizes->len)
    return g_steal_pointer(&first);
  g_autofree char *second = describe_samples(all + count, sizes->len - count);
  return g_strconcat(first, " ", second, NULL);
}
