/* Size expressions agree with C, and bad ones say what is wrong. */
#include "setup/expression.h"
#include "support/expect.h"

static int64_t evaluate(const char *text, int64_t n)
{
  int64_t value = 0;
  g_autoptr(GError) error = NULL;
  expression_evaluate(text, n, &value, &error);
  g_assert_no_error(error);
  return value;
}

static void assert_refused(const char *text, const char *words)
{
  int64_t value = 0;
  g_autoptr(GError) error = NULL;
  g_assert_false(expression_evaluate(text, 6, &value, &error));
  assert_error_says(error, UPSWEEP_ERROR_SETUP, words);
}

static void test_values(void)
{
  static const struct {
    const char *text;
    int64_t value;
  } cases[] = {
      {"n/2", 3},
      {" (n+255)/256 ", 1},
      {"n*sizeof(int)", 24},
      {"n\u00a0/\u00a02", 3},
      {"sizeof(unsigned long long) + sizeof(short int) + sizeof(float *)", 18},
      {"1<<20", 1048576},
      {"1 + 2 * 3 << 1", 14},
      {"10 - 3 - 2", 5},
      {"-7 / 2", -3},
      {"-7 % 2", -1},
      {"(n + 31) & ~31", 32},
      {"1 | 6 ^ 3 & 2", 5},
      {"0x10u + 010 + 1LL", 25},
      {"min(n, 4) + max(n, 10)", 14},
      {"pow2(n) + pow2(8) + pow2(0)", 17},
      {"(n < 6) + 2 * (n <= 6) + 4 * (n > 5) + 8 * (n >= 7) + 16 * (n != 6) + 32 * !n", 6},
      {"n == 6 ? 1 : 1 / (n - 6)", 1},
      {"n < 2 ? 1 : n < 4 ? 2 : 3", 3},
      {"0 && 1 / 0 || 2", 1},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpint(evaluate(cases[i].text, 6), ==, cases[i].value);
}

static void test_errors(void)
{
  assert_refused("", "a number or n is missing");
  assert_refused("n/", "a number or n is missing");
  assert_refused("(n", "\")\" is missing");
  assert_refused("n 2", "expected an operator");
  assert_refused("N/2", "\"N\" is not one of n");
  assert_refused("n*1.5", "1.5 is not a whole number");
  assert_refused("1/(n-6)", "divides by zero when n is 6");
  assert_refused("1<<63", "overflows");
  assert_refused("1<<64", "shifts");
  assert_refused("9223372036854775807+1", "overflows");
  assert_refused("(-9223372036854775807-1)/-1", "overflows");
  assert_refused("99999999999999999999", "does not fit");
  assert_refused("sizeof(T)", "size of T");
  assert_refused("n x前缀和前缀和", "before \"x前缀和\".");
  assert_refused("1,2", "one value");
  assert_refused("n ×××××××× \xff", "expected an operator");
}

static char *nest(int depth)
{
  g_autofree char *open = g_strnfill(depth, '(');
  g_autofree char *close = g_strnfill(depth, ')');
  return g_strconcat(open, "n", close, NULL);
}

static void test_nesting(void)
{
  g_autofree char *deepest = nest(64);
  g_autofree char *too_deep = nest(65);
  g_autofree char *signs = g_strnfill(1000000, '-');
  g_assert_cmpint(evaluate(deepest, 6), ==, 6);
  assert_refused(too_deep, "nested more than 64");
  assert_refused(signs, "nested more than 64");
}

static void test_dimensions(void)
{
  Dim3 size;
  g_assert_true(expression_evaluate_dim3("min(n, 4), n", 6, &size, NULL));
  g_assert_cmpmem(&size, sizeof size, (&(Dim3){4, 6, 1}), sizeof size);
  g_assert_false(expression_evaluate_dim3("1,2,3,4", 6, &size, NULL));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/expression/values", test_values);
  g_test_add_func("/expression/errors", test_errors);
  g_test_add_func("/expression/nesting", test_nesting);
  g_test_add_func("/expression/dimensions", test_dimensions);
  return g_test_run();
}
