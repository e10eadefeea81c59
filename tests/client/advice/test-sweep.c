/* Sweeps: the pattern in words, and real runs. */
#include "advice/sweep.h"
#include "setup/example.h"
#include "support/expect.h"

/* `outcomes` has a character for each n from 1: y passed, ? unchecked, and . a fault. */
static void assert_pattern(const char *outcomes, const char *expected)
{
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(SweepSize));
  for (const char *c = outcomes; *c; c++) {
    SweepSize size = {.n = c - outcomes + 1, .outcome = OUTCOME_FAULT};
    if (*c != '.')
      size.outcome = *c == 'y' ? OUTCOME_PASSED : OUTCOME_UNCHECKED;
    g_array_append_val(sizes, size);
  }
  g_autofree char *pattern = sweep_pattern(sizes);
  g_assert_cmpstr(pattern, ==, expected);
}

static void test_patterns(void)
{
  assert_pattern("yyyy", "Every size from 1 to 4 passes.");
  assert_pattern("....", "No size from 1 to 4 passes.");
  assert_pattern(".y.y...y....", "Only the powers of two from 2 to 8 pass.");
  assert_pattern(".y.y.y.", "Only the even sizes from 2 to 6 pass.");
  assert_pattern("..y..y..y", "Only the multiples of 3 from 3 to 9 pass.");
  assert_pattern("yyyyy..", "Only sizes 1–5 pass.");
  assert_pattern("..y.", "Only size 3 passes.");
  assert_pattern("yy.yy.yy", "Every size passes but sizes 3 and 6.");
  assert_pattern(".y.y..yy......", "Only sizes 2, 4 and 7–8 pass.");
  assert_pattern("y?", "Every size from 1 to 2 passes. At 1 of them no fault was found, but the "
                       "result was not checked.");
}

static void count_size(G_GNUC_UNUSED const SweepSize *size, void *count)
{
  *(int *)count += 1;
}

static void test_blelloch(void)
{
  g_autoptr(Setup) setup = example_open("blelloch", NULL);
  g_autoptr(GError) error = NULL;
  int reported = 0;
  g_autoptr(GArray) sizes = sweep_run(setup, 1, 8, count_size, &reported, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpint(reported, ==, 8);
  const Outcome expected[] = {OUTCOME_REFUSED, OUTCOME_PASSED, OUTCOME_FAULT, OUTCOME_PASSED,
                              OUTCOME_FAULT,   OUTCOME_FAULT,  OUTCOME_FAULT, OUTCOME_PASSED};
  for (unsigned i = 0; i < G_N_ELEMENTS(expected); i++)
    g_assert_cmpint(g_array_index(sizes, SweepSize, i).outcome, ==, expected[i]);
}

static void cancel(G_GNUC_UNUSED const SweepSize *size, void *cancellable)
{
  g_cancellable_cancel(cancellable);
}

static void test_cancelling(void)
{
  g_autoptr(Setup) setup = example_open("blelloch", NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_assert_null(sweep_run(setup, 1, 2048, cancel, cancellable, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_compile_error_stops_it(void)
{
  g_autoptr(Setup) setup = example_open("blelloch", NULL);
  setup_set(&setup->source.text, "__global__ void k(int *out) { out[0] = missing; }");
  g_autoptr(GError) error = NULL;
  int reported = 0;
  g_assert_null(sweep_run(setup, 1, 2048, count_size, &reported, NULL, &error));
  assert_error_says(error, UPSWEEP_ERROR_COMPILE, "missing");
  g_assert_cmpint(reported, ==, 0);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/sweep/patterns", test_patterns);
  g_test_add_func("/sweep/blelloch", test_blelloch);
  g_test_add_func("/sweep/cancelling", test_cancelling);
  g_test_add_func("/sweep/compile-error-stops-it", test_compile_error_stops_it);
  return g_test_run();
}
