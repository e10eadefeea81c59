/* Host code runs only when the setup allows it, as the window relies on. */
#include "base/error.h"
#include "runs/worker.h"
#include "setup/example.h"

static Trace *run(const Setup *setup, GError **error)
{
  g_autoptr(Worker) worker = worker_new();
  return worker_run(worker, setup, (Request){.record = RECORD_DETAIL, .launch = NONE}, NULL, error);
}

static Setup *edited_example(void)
{
  Setup *setup = example_open("bug-no-shared-fixed", NULL);
  g_autofree char *source = g_strconcat(setup->source.text, "\n", NULL);
  setup_set(&setup->source.text, source);
  return setup;
}

static void test_example_needs_none(void)
{
  g_autoptr(Setup) setup = example_open("bug-no-shared-fixed", NULL);
  g_assert_cmpint(setup->permission, ==, HOST_FORBIDDEN);
  g_autoptr(GError) error = NULL;
  g_autoptr(Trace) trace = run(setup, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(trace->entries->len, ==, 2);
  g_assert_cmpint(trace_entry(trace, 0)->kind, ==, ENTRY_MAIN);
  g_assert_cmpstr(trace_entry(trace, 1)->name, ==, "runningSum");
  g_assert_cmpstr(trace->run.shared, ==, "400");

  bool shows_output = false;
  for (unsigned i = 0; i < trace->arrays->len; i++)
    shows_output |= trace_array(trace, i)->is_output;
  g_assert_true(shows_output);
}

static void test_edited_example_needs_it(void)
{
  g_autoptr(Setup) setup = edited_example();
  g_autoptr(GError) error = NULL;
  g_autoptr(Trace) refused = run(setup, &error);
  g_assert_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_PERMISSION);
  const Refusal *refusal = error_refusal(error);
  g_assert_cmpuint(refusal->choices->len, ==, 2);
  g_assert_false(refusal_choice(refusal, 0)->is_kernel);
  g_assert_true(refusal_choice(refusal, 1)->is_kernel);
  g_assert_cmpstr(refusal_choice(refusal, 1)->name, ==, "runningSum");

  setup->permission = HOST_UNSANDBOXED;
  g_autoptr(Trace) allowed = run(setup, NULL);
  g_assert_cmpint(allowed->verdict.result, ==, RESULT_RIGHT);
}

static void test_kernel_alone_needs_none(void)
{
  g_autoptr(Setup) setup = edited_example();
  setup_set(&setup->entry.name, "runningSum");
  g_autoptr(Trace) trace = run(setup, NULL);
  g_assert_cmpint(trace->verdict.result, ==, RESULT_RIGHT);
  g_assert_cmpint(trace->exit.ending, ==, ENDING_NONE);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/permission/example-needs-none", test_example_needs_none);
  g_test_add_func("/permission/edited-example-needs-it", test_edited_example_needs_it);
  g_test_add_func("/permission/kernel-alone-needs-none", test_kernel_alone_needs_none);
  return g_test_run();
}
