/* Merging occurrences into faults, folding consequences into causes, and the order of what is left.
 */
#include "check/fold.h"

enum { SITES = 8, DATA = 1, LOCAL = 2 };

/* A program with two arrays, and host code if calls are added. */
typedef struct {
  Program program;
  Memory memory;
  Kernel kernel;
  Faults *faults;
  HostLog *log;
} Fixture;

static Fixture *fixture_new(void)
{
  Fixture *run = g_new0(Fixture, 1);
  run->program.ops = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Op)), SITES);
  run->memory =
      (Memory){.program = &run->program, .regions = g_array_new(FALSE, TRUE, sizeof(Region))};
  const Region regions[] = {{.name = NULL},
                            {.name = "data", .type = TYPE_I32},
                            {.name = "local", .mapping.mapped = MAPPED_LOCAL}};
  g_array_append_vals(run->memory.regions, regions, G_N_ELEMENTS(regions));
  run->faults = faults_new(&run->memory, VIEW_NOTHING);
  run->faults->kernel = &run->kernel;
  run->log = host_log_new(0);
  return run;
}

static void fixture_free(Fixture *run)
{
  faults_free(run->faults);
  host_log_free(run->log);
  g_array_unref(run->memory.regions);
  g_array_unref(run->program.ops);
  g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

static Fault *add(Fixture *run, FindingKind kind, Occurrence where)
{
  return faults_add(run->faults, kind, VARIANT_PLAIN, &where, NULL);
}

static Fault *add_call(Fixture *run, FindingKind kind, uint32_t line)
{
  g_array_set_size(run->log->timeline, run->log->timeline->len + 1);
  return faults_add_call(run->log, kind, VARIANT_PLAIN, (CallFacts){.line = line});
}

/* It passes the buffer as `data`. */
static void add_launch(Fixture *run, Buffer *buffer)
{
  static const Parameter data = {.name = "data"};
  g_array_set_size(run->log->timeline, run->log->timeline->len + 1);
  g_array_append_vals(host_log_add_launch(run->log)->pointers,
                      &((PointerArgument){&data, 0, buffer}), 1);
}

/* Each reported fault, with ? after a warning and > before each kind of consequence. */
static void assert_folded(Fixture *run, const char *wanted)
{
  const HostLog *log = run->log->timeline->len ? run->log : NULL;
  faults_add_host_log(run->faults, run->log);
  g_autoptr(GPtrArray) sorted = faults_fold(run->faults, log);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < sorted->len; i++) {
    const Fault *fault = sorted->pdata[i];
    if (fault->cause)
      continue;
    g_string_append_printf(text, "%s%s%s", text->len ? " " : "", finding_kind_name(fault->kind),
                           fault->severity == SEVERITY_WARNING ? "?" : "");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
      if (faults_consequences(run->faults, fault) >> kind & 1)
        g_string_append_printf(text, ">%s", finding_kind_name(kind));
  }
  g_assert_cmpstr(text->str, ==, wanted);
}

static void test_occurrences_on_one_array_merge(void)
{
  g_autoptr(Fixture) run = fixture_new();
  Fault *fault = add(run, FINDING_OUT_OF_BOUNDS,
                     (Occurrence){.site = 1, .block = 3, .address = address_of(DATA, 40)});
  g_assert_true(
      fault ==
      add(run, FINDING_OUT_OF_BOUNDS,
          (Occurrence){.site = 2, .block = 1, .address = address_of(DATA, -4), .is_write = true}));
  g_assert_true(fault != add(run, FINDING_OUT_OF_BOUNDS,
                             (Occurrence){.site = 2, .address = address_of(LOCAL, 0)}));
  g_assert_cmpint(fault->count, ==, 2);
  g_assert_cmpint(fault->writes, ==, 1);
  g_assert_cmpint(fault->index_min, ==, -1);
  g_assert_cmpint(fault->index_max, ==, 10);
  g_assert_cmpint(fault->first.block, ==, 1);
}

static void test_calls_on_one_line_merge(void)
{
  g_autoptr(Fixture) run = fixture_new();
  Fault *fault = add_call(run, FINDING_BAD_COPY, 5);
  g_assert_true(fault == add_call(run, FINDING_BAD_COPY, 5));
  g_assert_true(fault != add_call(run, FINDING_BAD_COPY, 6));
  g_assert_true(fault != add_call(run, FINDING_BAD_FREE, 5));
  g_assert_cmpint(fault->count, ==, 2);
  g_assert_cmpint(fault->call.path->happened, ==, 0);
}

static void test_the_order_of_checks_does_not_show(void)
{
  g_autoptr(Fixture) run = fixture_new();
  Fault *later = add(run, FINDING_NULL_POINTER, (Occurrence){.position = 9});
  faults_set_fatal(run->faults, later, 9);
  Fault *earlier = add(run, FINDING_ASSERT, (Occurrence){.position = 4});
  faults_set_fatal(run->faults, earlier, 4);
  faults_set_fatal(run->faults, later, 10);
  g_assert_true(run->faults->fatal == earlier);
  assert_folded(run, "assert null-pointer");
}

static void test_errors_then_the_result_then_warnings(void)
{
  g_autoptr(Fixture) run = fixture_new();
  add(run, FINDING_LOCKSTEP, (Occurrence){0})->severity = SEVERITY_WARNING;
  add(run, FINDING_WRONG_RESULT, (Occurrence){0});
  add(run, FINDING_RACE, (Occurrence){.launch = 1});
  add(run, FINDING_ASSERT, (Occurrence){.block = 1});
  add(run, FINDING_MISALIGNED, (Occurrence){.pass = 2});
  add(run, FINDING_WARP_MASK, (Occurrence){.pass = 1});
  assert_folded(run, "warp-mask misaligned assert race wrong-result lockstep?");
}

static void test_a_cause_takes_its_consequences_and_their_severity(void)
{
  g_autoptr(Fixture) run = fixture_new();
  Fault *read = add(run, FINDING_UNINITIALIZED_READ, (Occurrence){0});
  Fault *index = add(run, FINDING_OUT_OF_BOUNDS, (Occurrence){0});
  read->severity = SEVERITY_WARNING;
  fault_follows(index, read);
  fault_follows(add(run, FINDING_WRONG_RESULT, (Occurrence){0}), index);
  fault_follows(read, index); /* a cycle, which is refused */
  assert_folded(run, "uninitialized-read>out-of-bounds>wrong-result");
}

static void test_harmless_faults_are_dropped(void)
{
  g_autoptr(Fixture) run = fixture_new();
  Occurrence on_data = {.address = address_of(DATA, 0)};
  faults_add(run->faults, FINDING_RACE, VARIANT_SAME_VALUE, &on_data, NULL)->severity =
      SEVERITY_WARNING;
  add(run, FINDING_RACE, on_data);
  add(run, FINDING_UNINITIALIZED_READ, (Occurrence){.address = address_of(LOCAL, 0)})->severity =
      SEVERITY_WARNING;
  assert_folded(run, "race");
}

static void test_host_and_kernel_faults_share_one_order(void)
{
  g_autoptr(Fixture) run = fixture_new();
  add_call(run, FINDING_BAD_FREE, 1);
  add_launch(run, NULL);
  add_call(run, FINDING_BAD_COPY, 3);
  add(run, FINDING_WRONG_RESULT, (Occurrence){0});
  add(run, FINDING_RACE, (Occurrence){0});
  assert_folded(run, "bad-free race bad-copy wrong-result");
}

static void test_a_null_pointer_follows_only_an_earlier_allocation(void)
{
  g_autoptr(Fixture) before = fixture_new();
  add_call(before, FINDING_ALLOCATION_FAILED, 1)->call.led_to = 1 << FINDING_BAD_COPY;
  add_launch(before, NULL);
  add(before, FINDING_NULL_POINTER, (Occurrence){0});
  assert_folded(before, "allocation-failed>null-pointer>bad-copy");

  g_autoptr(Fixture) after = fixture_new();
  add_launch(after, NULL);
  add_call(after, FINDING_ALLOCATION_FAILED, 1);
  add(after, FINDING_NULL_POINTER, (Occurrence){0});
  assert_folded(after, "null-pointer allocation-failed");
}

static void test_an_unwritten_array_follows_the_call_that_should_have_written_it(void)
{
  g_autoptr(Fixture) copied = fixture_new();
  Buffer buffer = {.failed_call = add_call(copied, FINDING_BAD_COPY, 1)};
  add_launch(copied, &buffer);
  add(copied, FINDING_UNINITIALIZED_READ, (Occurrence){.address = address_of(DATA, 0)});
  assert_folded(copied, "bad-copy>uninitialized-read");

  g_autoptr(Fixture) launched = fixture_new();
  add_launch(launched, NULL);
  add_launch(launched, NULL);
  add(launched, FINDING_INVALID_LAUNCH, (Occurrence){0});
  add(launched, FINDING_UNINITIALIZED_READ,
      (Occurrence){.launch = 1, .address = address_of(DATA, 0)});
  assert_folded(launched, "invalid-launch>uninitialized-read");
}

static void test_an_abort_follows_the_kernels_error(void)
{
  g_autoptr(Fixture) run = fixture_new();
  add_call(run, FINDING_BAD_FREE, 1);
  add_launch(run, NULL);
  add(run, FINDING_OUT_OF_BOUNDS, (Occurrence){0});
  add_call(run, FINDING_ASSERT, 3);
  assert_folded(run, "bad-free out-of-bounds>assert");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/fold/occurrences-on-one-array-merge", test_occurrences_on_one_array_merge);
  g_test_add_func("/fold/calls-on-one-line-merge", test_calls_on_one_line_merge);
  g_test_add_func("/fold/the-order-of-checks-does-not-show",
                  test_the_order_of_checks_does_not_show);
  g_test_add_func("/fold/errors-then-the-result-then-warnings",
                  test_errors_then_the_result_then_warnings);
  g_test_add_func("/fold/a-cause-takes-its-consequences-and-their-severity",
                  test_a_cause_takes_its_consequences_and_their_severity);
  g_test_add_func("/fold/harmless-faults-are-dropped", test_harmless_faults_are_dropped);
  g_test_add_func("/fold/host-and-kernel-faults-share-one-order",
                  test_host_and_kernel_faults_share_one_order);
  g_test_add_func("/fold/a-null-pointer-follows-only-an-earlier-allocation",
                  test_a_null_pointer_follows_only_an_earlier_allocation);
  g_test_add_func("/fold/an-unwritten-array-follows-the-call-that-should-have-written-it",
                  test_an_unwritten_array_follows_the_call_that_should_have_written_it);
  g_test_add_func("/fold/an-abort-follows-the-kernels-error",
                  test_an_abort_follows_the_kernels_error);
  return g_test_run();
}
