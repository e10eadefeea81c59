/* When a run is the answer, and when another plan should be tried. */
#include "fixtures.h"
#include "guess/obstacle.h"
#include "support/expect.h"

/* Takes the attempt. */
static NoteKind find(const Candidate *entry, Setup setup, Attempt attempt)
{
  g_auto(Note) note = obstacle_find(entry, &setup, &attempt);
  attempt_clear(&attempt);
  return note.kind;
}

static Trace *with_error(Trace *trace, FindingKind kind)
{
  fixture_error(trace, kind);
  return trace;
}

static Trace *unchecked(int64_t blocks)
{
  return fixture_trace(blocks, RESULT_UNCHECKED);
}

static NoteKind after(const char *form, Trace *trace)
{
  return find(fixture_entry(form), (Setup){0}, (Attempt){.trace = trace});
}

static NoteKind interrupted(Trace *trace, Interruption interruption)
{
  return find(fixture_entry("main"), (Setup){0},
              (Attempt){.trace = trace, .interruption = interruption});
}

static void test_main_that_launches_nothing(void)
{
  g_assert_cmpint(after("main", unchecked(NONE)), ==, NOTE_MAIN_IDLE);
  g_assert_cmpint(after("main-argv", unchecked(NONE)), ==, NOTE_MAIN_IDLE_WITHOUT_ARGUMENTS);
  g_assert_cmpint(after("main-argv", unchecked(1)), ==, NOTE_NONE);
  const FindingKind crashes[] = {FINDING_NULL_POINTER, FINDING_ASSERT, FINDING_DIVISION_BY_ZERO};
  for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++) {
    g_assert_cmpint(after("main-argv", with_error(unchecked(NONE), crashes[i])), ==,
                    NOTE_MAIN_CRASHES_WITHOUT_ARGUMENTS);
    g_assert_cmpint(after("main", with_error(unchecked(NONE), crashes[i])), ==, NOTE_NONE);
  }
  g_assert_cmpint(after("main-argv", with_error(unchecked(NONE), FINDING_BAD_COPY)), ==, NOTE_NONE);
  g_assert_cmpint(after("main-argv", with_error(unchecked(1), FINDING_ASSERT)), ==, NOTE_NONE);
}

static void test_main_that_is_cut_short(void)
{
  const Interruption cut = {.cut = CUT_DATA};
  g_assert_cmpint(interrupted(unchecked(1), cut), ==, NOTE_MAIN_CUT_SHORT);
  g_assert_cmpint(interrupted(with_error(unchecked(0), FINDING_RACE), cut), ==,
                  NOTE_MAIN_CUT_SHORT);
  g_assert_cmpint(interrupted(with_error(unchecked(1), FINDING_RACE), cut), ==, NOTE_NONE);
  g_assert_cmpint(interrupted(fixture_trace(1, RESULT_RIGHT), cut), ==, NOTE_NONE);
}

static void test_main_that_lacks_a_file(void)
{
  const Interruption lacks = {.missing_file = "data.txt"};
  g_assert_cmpint(interrupted(unchecked(0), lacks), ==, NOTE_MAIN_LACKS_FILE);
  g_assert_cmpint(interrupted(unchecked(1), lacks), ==, NOTE_NONE);
  Trace *no_input = unchecked(1);
  no_input->run.n = 0;
  g_assert_cmpint(interrupted(no_input, lacks), ==, NOTE_MAIN_LACKS_FILE);
}

static void test_functions_and_kernels(void)
{
  g_assert_cmpint(find(NULL, (Setup){0}, (Attempt){0}), ==, NOTE_NO_SCAN_NAME);
  g_assert_cmpint(after("outer f(*a n)", unchecked(0)), ==, NOTE_RUNS_NO_KERNEL);
  g_assert_cmpint(after("outer f(*a n)", unchecked(1)), ==, NOTE_GIVES_NO_SCAN);
  g_assert_cmpint(after("outer f(*a n)", with_error(unchecked(1), FINDING_RACE)), ==, NOTE_NONE);
  g_assert_cmpint(after("outer f(*a n)", fixture_trace(1, RESULT_RIGHT)), ==, NOTE_NONE);
  g_assert_cmpint(after("kernel k(*a n)", unchecked(1)), ==, NOTE_NONE);
}

static NoteKind refused(const Candidate *entry, UpsweepError code, const char *arguments)
{
  return find(entry, (Setup){.entry.arguments = fixture_words(arguments)},
              (Attempt){.error = g_error_new_literal(UPSWEEP_ERROR, code, "No.")});
}

static void test_refusals(void)
{
  const Candidate *kernel = fixture_entry("kernel k(n)");
  const Candidate *function = fixture_entry("outer f(n)");
  const Candidate *program = fixture_entry("main");
  g_assert_cmpint(refused(kernel, UPSWEEP_ERROR_SETUP, NULL), ==, NOTE_ENTRY_REFUSED);
  g_assert_cmpint(refused(kernel, UPSWEEP_ERROR_SETUP, "n=1"), ==, NOTE_NONE);
  g_assert_cmpint(refused(program, UPSWEEP_ERROR_SETUP, NULL), ==, NOTE_NONE);
  g_assert_cmpint(refused(program, UPSWEEP_ERROR_LIMIT, NULL), ==, NOTE_ENTRY_REFUSED);
  g_assert_cmpint(refused(kernel, UPSWEEP_ERROR_LIMIT, NULL), ==, NOTE_NONE);
  g_assert_cmpint(refused(kernel, UPSWEEP_ERROR_UNSUPPORTED, NULL), ==, NOTE_NONE);
  g_assert_cmpint(refused(function, UPSWEEP_ERROR_UNSUPPORTED, NULL), ==, NOTE_NONE);

  GError link_error = {0};
  function->host->error = program->host->error = &link_error;
  g_assert_cmpint(refused(function, UPSWEEP_ERROR_UNSUPPORTED, NULL), ==, NOTE_ENTRY_REFUSED);
  g_assert_cmpint(refused(program, UPSWEEP_ERROR_UNSUPPORTED, NULL), ==, NOTE_NONE);
  g_assert_cmpint(refused(function, UPSWEEP_ERROR_COMPILE, NULL), ==, NOTE_NONE);
}

static int64_t length_after_overrun(const char *form, int64_t first, int64_t last, int64_t gaps)
{
  g_autoptr(Trace) trace = unchecked(1);
  fixture_overrun(trace, first, last)->count -= gaps;
  return obstacle_built_in_length(fixture_entry(form), &(EntryOptions){0}, trace);
}

static void test_length_from_an_overrun(void)
{
  g_assert_cmpint(length_after_overrun("kernel k(*a:r)", 8, 31, 0), ==, 32);
  g_assert_cmpint(length_after_overrun("kernel k(*a:r)", 8, 30, 0), ==, 0);
  g_assert_cmpint(length_after_overrun("kernel k(*a:r)", 9, 99, 0), ==, 0);
  g_assert_cmpint(length_after_overrun("kernel k(*a:r)", 8, 99, 1), ==, 0);
  g_assert_cmpint(length_after_overrun("kernel k(*a:r n)", 8, 99, 0), ==, 0);
  g_assert_cmpint(length_after_overrun("kernel k(*a:w)", 8, 99, 0), ==, 0);
  g_assert_cmpint(length_after_overrun("outer f(*a *end)", 8, 99, 0), ==, 0);

  g_autoptr(Trace) race = unchecked(1);
  fixture_overrun(race, 8, 99)->kind = FINDING_RACE;
  g_assert_cmpint(
      obstacle_built_in_length(fixture_entry("kernel k(*a:r)"), &(EntryOptions){0}, race), ==, 0);

  for (int has_block = 0; has_block <= 1; has_block++) {
    Trace *trace = unchecked(1);
    fixture_overrun(trace, 8, 99);
    g_assert_cmpint(find(fixture_entry("kernel k(*a:r)"),
                         (Setup){.launch.block = has_block ? "100" : NULL},
                         (Attempt){.trace = trace}),
                    ==, has_block ? NOTE_NONE : NOTE_LENGTH_BUILT_IN);
  }
}

static int64_t length_after_copy(FindingKind kind, int64_t asked, int64_t available)
{
  g_autoptr(Trace) trace = with_error(unchecked(NONE), kind);
  g_array_append_vals(trace->calls, &(HostCall){.bytes_asked = asked, .bytes_available = available},
                      1);
  return obstacle_built_in_length(fixture_entry("outer f(*a)"), &(EntryOptions){0}, trace);
}

static void test_length_from_a_copy(void)
{
  g_assert_cmpint(length_after_copy(FINDING_BAD_COPY, 400, 32), ==, 100);
  g_assert_cmpint(length_after_copy(FINDING_BAD_COPY, 400, 16), ==, 0);
  g_assert_cmpint(length_after_copy(FINDING_BAD_COPY, 401, 32), ==, 0);
  g_assert_cmpint(length_after_copy(FINDING_BAD_COPY, 32, 32), ==, 0);
  g_assert_cmpint(length_after_copy(FINDING_ALLOCATION_FAILED, 400, 32), ==, 0);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/obstacle/main-that-launches-nothing", test_main_that_launches_nothing);
  g_test_add_func("/obstacle/main-that-is-cut-short", test_main_that_is_cut_short);
  g_test_add_func("/obstacle/main-that-lacks-a-file", test_main_that_lacks_a_file);
  g_test_add_func("/obstacle/functions-and-kernels", test_functions_and_kernels);
  g_test_add_func("/obstacle/refusals", test_refusals);
  g_test_add_func("/obstacle/length-from-an-overrun", test_length_from_an_overrun);
  g_test_add_func("/obstacle/length-from-a-copy", test_length_from_a_copy);
  return g_test_run();
}
