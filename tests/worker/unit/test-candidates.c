/* Which entry runs first. */
#include "fixtures.h"
#include "support/expect.h"

static void assert_chosen(const char *forms, Setup setup, const char *wanted, RefusalReason reason)
{
  g_autoptr(GArray) entries = fixture_entries(forms);
  g_autoptr(GError) error = NULL;
  setup.source.file = "k.cu";
  const Candidate *chosen = candidates_choose(entries, &setup, &error);
  g_assert_cmpstr(chosen ? chosen->name : NULL, ==, wanted);
  g_assert_true(!chosen != !error);
  g_assert_cmpint(error_refusal(error)->reason, ==, reason);
}

static void assert_default(const char *forms, const char *wanted)
{
  assert_chosen(forms, (Setup){0}, wanted, REFUSAL_OTHER);
}

static void test_kinds_in_order(void)
{
  assert_default("main; outer scan(*a); kernel k()", "main");
  assert_default("outer run(*a); kernel scan()", "run");
  assert_default("outer scan(n); kernel k()", "k");
  assert_default("inner run(*a); kernel k()", "k");
  assert_default("", NULL);
  assert_chosen("kernel a(); kernel b()", (Setup){0}, NULL, REFUSAL_SEVERAL_KERNELS);
}

static void test_scores(void)
{
  assert_default("kernel scan_sums(); kernel scan(); kernel cumsum()", "scan");
  assert_default("outer run(*a); inner scan(*a); kernel k()", "scan");
  assert_default("inner scan(*a); outer cumsum(*a); kernel k()", "cumsum");
  assert_default("outer f(*a *b n m); outer g(*a n m); outer h(*a *b n); kernel k()", "h");
  assert_default("kernel scan(*a); kernel cumsum(*a *b n)", "scan");
}

static void test_options_tell_which_is_meant(void)
{
  Setup setup = {.entry.arguments = fixture_words("d=1")};
  assert_chosen("kernel scan(n); kernel scan_step(n d)", setup, "scan_step", REFUSAL_OTHER);
  assert_chosen("kernel scan(n); kernel copy(n d)", setup, "scan", REFUSAL_OTHER);
  setup = (Setup){.launch.block = "32"};
  assert_chosen("outer scan(*a); kernel k()", setup, "k", REFUSAL_OTHER);
  assert_chosen("outer scan(*a); kernel k(); kernel l()", setup, "scan", REFUSAL_OTHER);
}

static void assert_named(char *name, const char *wanted, RefusalReason reason)
{
  assert_chosen("main; outer run<int>(*a); kernel run(); kernel one<int>(); kernel two<int,~2>(); "
                "kernel two<int,~4>(); kernel ones()",
                (Setup){.entry.name = name}, wanted, reason);
}

static void test_names(void)
{
  assert_named("main", "main", REFUSAL_OTHER);
  assert_named("run", "run<int>", REFUSAL_OTHER);
  assert_named("run<float>", "run", REFUSAL_OTHER);
  assert_named("ns::one", "one<int>", REFUSAL_OTHER);
  assert_named("one<std::int32_t>", "one<int>", REFUSAL_OTHER);
  assert_named("two<int,2>", "two<int, 2>", REFUSAL_OTHER);
  assert_named("two<int, 4>", "two<int, 4>", REFUSAL_OTHER);
  assert_named("two", NULL, REFUSAL_SEVERAL_KERNELS);
  assert_named("on", NULL, REFUSAL_NO_SUCH_ENTRY);
}

static void test_offered(void)
{
  g_assert_true(candidate_is_offered(fixture_entry("main")));
  g_assert_true(candidate_is_offered(fixture_entry("outer f()")));
  g_assert_false(candidate_is_offered(fixture_entry("outer f")));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/candidates/kinds-in-order", test_kinds_in_order);
  g_test_add_func("/candidates/scores", test_scores);
  g_test_add_func("/candidates/options-tell-which-is-meant", test_options_tell_which_is_meant);
  g_test_add_func("/candidates/names", test_names);
  g_test_add_func("/candidates/offered", test_offered);
  return g_test_run();
}
