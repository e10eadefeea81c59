/* The fallback plans, their order, and what a trial must show for each. */
#include "fixtures.h"
#include "guess/plans.h"

/* The first entry is the first plan's. A plan's last sign is its acceptance: ! an error, ? a
 * verdict, . a clean run. */
static void assert_plans(const char *forms, EntryOptions given, const Trace *trace,
                         const char *wanted)
{
  g_autoptr(GArray) entries = fixture_entries(forms);
  g_autoptr(GArray) plans =
      plans_fallback(entries, &given, &(Plan){.entry = candidates_at(entries, 0)}, trace);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < plans->len; i++) {
    const Plan *plan = &g_array_index(plans, Plan, i);
    g_string_append_printf(text, "%s%s", i ? " " : "", plan->entry->name);
    if (plan->program_arguments)
      g_string_append_printf(text, "[%s]", plan->program_arguments);
    if (plan->other_numbers)
      g_string_append_printf(text, "=%s", plan->other_numbers);
    if (plan->argument)
      g_string_append_printf(text, "(%s)", plan->argument);
    if (plan->padding)
      g_string_append_printf(text, "+%d%s", (int)plan->padding,
                             plan->pads_to_power_of_two ? "^" : "");
    g_string_append_c(text, "*!?."[plan->acceptance]);
  }
  g_assert_cmpstr(text->str, ==, wanted);
}

static const EntryOptions nothing = {0};

static void test_only_an_unnamed_main_has_a_budget(void)
{
  g_autoptr(GArray) entries = fixture_entries("main; kernel k()");
  g_autoptr(GArray) kernels = fixture_entries("kernel k()");
  Plan plan;
  g_assert_true(plan_first(entries, &(Setup){0}, &plan, NULL) && plan.has_budget);
  g_assert_true(plan_first(entries, &(Setup){.entry.name = "main"}, &plan, NULL) &&
                !plan.has_budget);
  g_assert_true(plan_first(kernels, &(Setup){0}, &plan, NULL) && !plan.has_budget);
}

static void test_arguments_for_main(void)
{
  g_autoptr(Trace) ran = fixture_trace(NONE, RESULT_UNCHECKED);
  assert_plans("main-argv; kernel k()", nothing, ran,
               "main[{n}]! main[{n} 32]! main[{n} 32 1]! main[8]! main[8 32]! main[1024]! "
               "main[1024 256]! k?");
  assert_plans("main; kernel k()", nothing, ran, "k?");
  assert_plans("main-argv; kernel k()", nothing, NULL, "k?");
  assert_plans("main-argv; kernel k()", (EntryOptions){.program_arguments = "x"}, ran, "");
}

static void test_values_for_numbers(void)
{
  g_autoptr(Trace) ran = fixture_trace(1, RESULT_UNCHECKED);
  assert_plans("kernel k(*a:r n d)", nothing, NULL, "k=n. k=32. k=1. k=0. k=1(n=1).");
  assert_plans("outer scan(*a n d)", nothing, NULL,
               "scan=n. scan=32. scan=1. scan=0. scan=1(n=1). scan=n! scan=1! scan=1(n=1)!");
  assert_plans("kernel k(*a:r n rows)", nothing, NULL, "");
  assert_plans("kernel k(n d)", nothing, NULL, "");
  assert_plans("kernel k(*a:r n d)", nothing, ran, "");
  assert_plans("kernel k(*a:r n d e)", (EntryOptions){.arguments = fixture_words("d=1")}, NULL, "");
}

static void test_padding(void)
{
  g_autoptr(Trace) ran = fixture_trace(1, RESULT_UNCHECKED);
  const char *forms = "outer f(*a n); outer g(*a n); kernel k()";
  assert_plans(forms, nothing, ran, "g? f+1024^? f+8192^? k?");
  assert_plans(forms, (EntryOptions){.name = "f"}, ran, "f+1024^? f+8192^?");
  assert_plans(forms, (EntryOptions){.pad = "16"}, ran, "g? k?");
  assert_plans(forms, (EntryOptions){.arguments = fixture_words("n=4")}, ran, "g? k?");
  fixture_overrun(ran, 8, 99);
  assert_plans("kernel scan(*a:r); kernel k()", nothing, ran, "scan+100!");
  assert_plans("kernel scan(*a:r)", (EntryOptions){.program_arguments = "x"}, ran, "scan+100!");
}

static void test_other_entries(void)
{
  const char *forms = "main; outer f(*a n d); outer scan(*a); outer idle(n); kernel k(*a:r n d); "
                      "unsupported prefix(); kernel scan_kernel()";
  assert_plans(forms, nothing, NULL, "scan! f? f=n. scan_kernel! k? k=1.");
  assert_plans(forms, (EntryOptions){.arguments = fixture_words("d=1")}, NULL,
               "scan! f? scan_kernel! k?");
  assert_plans("main; kernel a(); kernel b(); kernel c(); kernel d(); kernel e(); kernel f(); "
               "kernel g(); kernel h(); kernel i()",
               nothing, NULL, "a? b? c? d? e? f? g? h?");
}

static bool accepts(Acceptance acceptance, int64_t blocks, Result result, bool has_error)
{
  g_autoptr(Trace) trace = fixture_trace(blocks, result);
  if (has_error)
    fixture_error(trace, FINDING_RACE);
  return plan_accepts(&(Plan){.entry = fixture_entry("kernel k()"), .acceptance = acceptance},
                      &nothing, trace);
}

static void test_acceptance(void)
{
  g_assert_true(accepts(ACCEPT_ERROR, 1, RESULT_UNCHECKED, true));
  g_assert_false(accepts(ACCEPT_ERROR, 0, RESULT_UNCHECKED, true));
  g_assert_false(accepts(ACCEPT_ERROR, 1, RESULT_UNCHECKED, false));
  g_assert_true(accepts(ACCEPT_VERDICT, 1, RESULT_WRONG, true));
  g_assert_false(accepts(ACCEPT_VERDICT, 1, RESULT_UNCHECKED, true));
  g_assert_true(accepts(ACCEPT_CLEAN, 1, RESULT_RIGHT, false));
  g_assert_false(accepts(ACCEPT_CLEAN, 1, RESULT_RIGHT, true));
  g_assert_false(accepts(ACCEPT_CLEAN, 1, RESULT_WRONG, false));
}

static void test_a_size_argument_must_be_the_size(void)
{
  g_autoptr(Trace) trace = fixture_trace(1, RESULT_RIGHT);
  Plan plan = {.entry = fixture_entry("main"), .program_arguments = "{n}"};
  g_assert_true(plan_accepts(&plan, &nothing, trace));
  trace->verdict.output_length = 0;
  g_assert_true(plan_accepts(&plan, &nothing, trace));
  trace->verdict.output_length = 256;
  g_assert_false(plan_accepts(&plan, &nothing, trace));
  plan.program_arguments = "8";
  g_assert_true(plan_accepts(&plan, &nothing, trace));
}

static void test_an_overrun_of_our_buffer_is_no_answer(void)
{
  g_autoptr(Trace) trace = fixture_trace(1, RESULT_WRONG);
  fixture_overrun(trace, 8, 99);
  Plan plan = {.entry = fixture_entry("kernel scan(*a:r)")};
  g_assert_false(plan_accepts(&plan, &nothing, trace));
  plan.padding = 8;
  g_assert_true(plan_accepts(&plan, &nothing, trace));
}

static int64_t padded(const char *form, Plan plan, char *pad, int64_t n)
{
  int64_t size = 0;
  plan.entry = fixture_entry(form);
  return plan_padded_n(&plan, &(EntryOptions){.pad = pad}, n, &size, NULL) ? size : NONE;
}

static void test_padded_size(void)
{
  g_assert_cmpint(padded("kernel k()", (Plan){0}, "n+2", 6), ==, 8);
  g_assert_cmpint(padded("main", (Plan){0}, "n+2", 6), ==, 6);
  g_assert_cmpint(padded("kernel k()", (Plan){.padding = 100}, NULL, 6), ==, 100);
  g_assert_cmpint(padded("kernel k()", (Plan){.padding = 100}, NULL, 130), ==, 130);
  g_assert_cmpint(
      padded("kernel k()", (Plan){.padding = 100, .pads_to_power_of_two = true}, NULL, 130), ==,
      256);
  g_assert_cmpint(padded("kernel k()", (Plan){0}, "n-1", 6), ==, NONE);
  g_assert_cmpint(padded("kernel k()", (Plan){0}, "1<<25", 6), ==, NONE);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/plans/only-an-unnamed-main-has-a-budget",
                  test_only_an_unnamed_main_has_a_budget);
  g_test_add_func("/plans/arguments-for-main", test_arguments_for_main);
  g_test_add_func("/plans/values-for-numbers", test_values_for_numbers);
  g_test_add_func("/plans/padding", test_padding);
  g_test_add_func("/plans/other-entries", test_other_entries);
  g_test_add_func("/plans/acceptance", test_acceptance);
  g_test_add_func("/plans/a-size-argument-must-be-the-size", test_a_size_argument_must_be_the_size);
  g_test_add_func("/plans/an-overrun-of-our-buffer-is-no-answer",
                  test_an_overrun_of_our_buffer_is_no_answer);
  g_test_add_func("/plans/padded-size", test_padded_size);
  return g_test_run();
}
