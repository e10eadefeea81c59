/* The advice given for faulty runs, with the real engine. */
#include "advice/advice.h"
#include "setup/example.h"

static Worker *worker;

static Setup *open_example(const char *name, int64_t n)
{
  Setup *setup = example_open(name, NULL);
  setup->data.n = n;
  setup->hardware.device = DEVICE_CPU;
  return setup;
}

static void edit(Setup *setup, const char *from, const char *to)
{
  GString *source = g_string_new(setup->source.text);
  g_assert_cmpuint(g_string_replace(source, from, to, 1), ==, 1);
  g_free(setup->source.text);
  setup->source.text = g_string_free(source, FALSE);
}

static Trace *run(const Setup *setup)
{
  g_autoptr(GError) error = NULL;
  Trace *trace = worker_run(
      worker, setup, (Request){.record = RECORD_WORDS, .launch = NONE, .block = 0}, NULL, &error);
  g_assert_no_error(error);
  return trace;
}

/* Also holds each fix to its word, by running it again. */
static void assert_advice(const Setup *setup, const char *expected)
{
  g_autoptr(Trace) trace = run(setup);
  g_autoptr(GPtrArray) suggestions = advice_search(worker, setup, trace, NULL, NULL);
  g_autoptr(GString) labels = g_string_new(NULL);
  for (unsigned i = 0; i < suggestions->len; i++) {
    const Suggestion *suggestion = suggestions->pdata[i];
    g_string_append_printf(labels, "%s%s", i ? "; " : "", suggestion->label);
    if (suggestion->kind != SUGGESTION_FIX)
      continue;
    g_autoptr(Trace) rerun = run(suggestion->setup);
    g_assert_cmpint(suggestion->setup->data.n, ==, setup->data.n);
    g_assert_cmpstr(suggestion->setup->data.input, ==, setup->data.input);
    g_assert_cmpuint(trace_count_findings(rerun, SEVERITY_ERROR), ==, suggestion->remaining);
    if (suggestion->remaining)
      g_string_append_printf(labels, " (%u left)", suggestion->remaining);
  }
  g_assert_cmpstr(labels->str, ==, expected);
}

#define SIBLING "Switch to the corrected example"

static void test_sizes(void)
{
  static const struct {
    int64_t n;
    const char *advice;
  } cases[] = {
      {8, ""},
      {1, "Pad to 2 with zeros; " SIBLING "; Compare with n = 2"},
      {6, "Pad to 8 with zeros; " SIBLING "; Compare with n = 8"},
      {100, "Pad to 128 with zeros; " SIBLING "; Compare with n = 128; Shrink to n = 6"},
      {2000, "Pad to 2048 with zeros; " SIBLING "; Compare with n = 2048; Shrink to n = 6"},
      {2050, "Compare with n = 2048"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Setup) setup = open_example("blelloch", cases[i].n);
    setup_set(&setup->data.input, "random:3");
    assert_advice(setup, cases[i].advice);
  }
}

static void test_block(void)
{
  g_autoptr(Setup) setup = open_example("blelloch", 8);
  setup_set(&setup->launch.block, "n");
  assert_advice(setup, "Set block to n / 2; " SIBLING);
}

static void test_shared(void)
{
  g_autoptr(Setup) setup = open_example("hillis-steele", 8);
  setup_set(&setup->launch.shared, "0");
  assert_advice(setup, "Set shared to 2 * n * sizeof(int) = 64 bytes");
}

static void test_numbers_typed_for_one_size(void)
{
  g_autoptr(Setup) setup = open_example("blelloch", 6);
  setup_set(&setup->gallery.corrected, NULL);
  setup_set(&setup->launch.block, "3");
  setup_set(&setup->launch.shared, "24");
  assert_advice(setup, "Pad to 8 with zeros, and set block to n / 2 and shared to "
                       "n * sizeof(int) = 32 bytes");
}

static void test_barrier(void)
{
  g_autoptr(Setup) setup = open_example("hillis-steele", 8);
  edit(setup, "in[t];\n  __syncthreads();\n", "in[t];\n");
  assert_advice(setup, "Add __syncthreads() before line 10");
}

static void test_fix_uncovers_a_second_fault(void)
{
  g_autoptr(Setup) setup = open_example("hillis-steele", 8);
  edit(setup, "in[t];\n  __syncthreads();\n", "in[t];\n");
  setup_set(&setup->launch.shared, "0");
  assert_advice(setup, "Set shared to 2 * n * sizeof(int) = 64 bytes (1 left)");
}

static void test_no_fix_for_wrong_code(void)
{
  g_autoptr(Setup) setup = open_example("hillis-steele", 8);
  edit(setup, "out[t] = buffer[from + t];", "out[t] = buffer[from + t] + in[0];");
  assert_advice(setup, "");
}

static void test_cancelling(void)
{
  g_autoptr(Setup) setup = open_example("blelloch", 6);
  g_autoptr(Trace) trace = run(setup);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_cancellable_cancel(cancellable);
  g_assert_null(advice_search(worker, setup, trace, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/advice/sizes", test_sizes);
  g_test_add_func("/advice/block", test_block);
  g_test_add_func("/advice/shared", test_shared);
  g_test_add_func("/advice/numbers-typed-for-one-size", test_numbers_typed_for_one_size);
  g_test_add_func("/advice/barrier", test_barrier);
  g_test_add_func("/advice/fix-uncovers-a-second-fault", test_fix_uncovers_a_second_fault);
  g_test_add_func("/advice/no-fix-for-wrong-code", test_no_fix_for_wrong_code);
  g_test_add_func("/advice/cancelling", test_cancelling);
  worker = worker_new();
  int status = g_test_run();
  worker_free(worker);
  return status;
}
