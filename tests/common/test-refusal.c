/* An error's data survives a copy and the way from the worker. */
#include "protocol/error-codec.h"
#include "support/expect.h"

static GError *sent(const GError *error)
{
  g_autoptr(GBytes) bytes = error_encode(error);
  return error_decode(bytes);
}

static void test_all_of_it_arrives(void)
{
  g_autoptr(GError) error = NULL;
  error_set_at_line(&error, UPSWEEP_ERROR_UNSUPPORTED, "a: 1, \xff.cu", 7, "no %s.", "textures");
  error_set_reason(error, REFUSAL_MISSING_KERNEL, "scan");
  error_add_choice(error, "main", false);
  error_add_choice(error, "scan<int, 2>", true);
  g_autoptr(GError) copy = g_error_copy(error);
  g_autoptr(GError) arrived = sent(copy);

  assert_error_says(arrived, UPSWEEP_ERROR_UNSUPPORTED, ".cu:7: error: no textures.");
  const Refusal *refusal = error_refusal(arrived);
  g_assert_cmpint(refusal->reason, ==, REFUSAL_MISSING_KERNEL);
  g_assert_cmpstr(refusal->subject, ==, "scan");
  g_assert_cmpuint(refusal->choices->len, ==, 2);
  g_assert_cmpstr(refusal_choice(refusal, 1)->name, ==, "scan<int, 2>");
  g_assert_true(!refusal_choice(refusal, 0)->is_kernel && refusal_choice(refusal, 1)->is_kernel);
  g_assert_cmpstr(error_first_diagnostic(arrived)->file, ==, "a: 1, \ufffd.cu");
  g_assert_cmpuint(error_first_diagnostic(arrived)->line, ==, 7);
  g_autofree char *cause = error_cause(arrived);
  g_assert_cmpstr(cause, ==, "no textures");
}

static void test_another_domain_has_no_data(void)
{
  g_autoptr(GError) error = g_error_new_literal(G_FILE_ERROR, G_FILE_ERROR_IO, "Broken.");
  error_add_choice(error, "main", false);
  g_assert_cmpuint(error_refusal(error)->choices->len, ==, 0);
  g_autoptr(GError) arrived = sent(error);
  assert_error_says(arrived, UPSWEEP_ERROR_TOOL, "Broken.");
}

static void test_damage_is_refused(void)
{
  g_autoptr(GError) error = g_error_new_literal(UPSWEEP_ERROR, UPSWEEP_ERROR_WORKER + 1, "No.");
  g_autoptr(GError) bad_code = sent(error);
  assert_error_says(bad_code, UPSWEEP_ERROR_WORKER, "damaged");
  g_autoptr(GBytes) empty = g_bytes_new("", 0);
  g_autoptr(GError) nothing = error_decode(empty);
  assert_error_says(nothing, UPSWEEP_ERROR_WORKER, "damaged");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/refusal/all-of-it-arrives", test_all_of_it_arrives);
  g_test_add_func("/refusal/another-domain-has-no-data", test_another_domain_has_no_data);
  g_test_add_func("/refusal/damage-is-refused", test_damage_is_refused);
  return g_test_run();
}
