/* Any text is evaluated or refused; and an expression built from the bytes, with no more brackets
 * than C needs, has the value that 128-bit arithmetic gives it. */
#include "fuzz.h"

#include "setup/expression.h"

#include <inttypes.h>

enum { MAX_DEPTH = 6, PRIMARY = 11 };

typedef struct {
  const uint8_t *at, *end;
  int64_t n;
} Choices;

typedef struct {
  __int128 value;
  bool is_defined;
} Value;

static const struct {
  const char *symbol;
  int precedence;
} operators[] = {
    {"*", 10}, {"/", 10}, {"%", 10}, {"+", 9}, {"-", 9},  {"<<", 8},
    {">>", 8}, {"<", 7},  {"<=", 7}, {">", 7}, {">=", 7}, {"==", 6},
    {"!=", 6}, {"&", 5},  {"^", 4},  {"|", 3}, {"&&", 2}, {"||", 1},
};

static uint8_t choose(Choices *choices)
{
  return choices->at < choices->end ? *choices->at++ : 0;
}

static bool fits(__int128 value)
{
  return value >= INT64_MIN && value <= INT64_MAX;
}

static Value combine(size_t which, Value left, Value right)
{
  const char *symbol = operators[which].symbol;
  __int128 a = left.value;
  __int128 b = right.value;
  if (left.is_defined && g_str_equal(symbol, a ? "||" : "&&"))
    return (Value){a != 0, true};
  bool divides = b != 0 && fits(a / b);
  bool shifts = b >= 0 && b <= 63;
  if (!left.is_defined || !right.is_defined || (!divides && strchr("/%", *symbol)) ||
      (!shifts && operators[which].precedence == 8))
    return (Value){0};
  __int128 divisor = divides ? b : 1;
  int count = shifts ? (int)b : 0;
  const __int128 results[G_N_ELEMENTS(operators)] = {
      a * b,      a / divisor, a % divisor, a + b, a - b,  a * ((__int128)1 << count),
      a >> count, (a < b),     a <= b,      a > b, a >= b, a == b,
      a != b,     a & b,       a ^ b,       a | b, a && b, a || b};
  return fits(results[which]) ? (Value){results[which], true} : (Value){0};
}

static Value build_leaf(Choices *choices, GString *text)
{
  uint8_t form = choose(choices);
  int64_t number = (int64_t)(((uint64_t)choose(choices) << form / 4) & INT64_MAX);
  if (form % 4 == 0) {
    g_string_append_c(text, 'n');
    return (Value){choices->n, true};
  }
  g_string_append_printf(text, form % 4 == 1 ? "0x%" PRIx64 : "%" PRId64, number);
  return (Value){number, true};
}

static Value build(Choices *choices, int depth, int least_precedence, GString *text)
{
  size_t which = choose(choices) % (G_N_ELEMENTS(operators) + 3);
  if (depth == MAX_DEPTH || which < 2)
    return build_leaf(choices, text);
  if (which == 2) {
    g_string_append(text, "- ");
    Value operand = build(choices, depth + 1, PRIMARY, text);
    return operand.is_defined && fits(-operand.value) ? (Value){-operand.value, true} : (Value){0};
  }
  which -= 3;
  int precedence = operators[which].precedence;
  g_string_append(text, precedence < least_precedence ? "(" : "");
  Value left = build(choices, depth + 1, precedence, text);
  g_string_append_printf(text, " %s ", operators[which].symbol);
  Value right = build(choices, depth + 1, precedence + 1, text);
  g_string_append(text, precedence < least_precedence ? ")" : "");
  return combine(which, left, right);
}

static void assert_value(const char *text, int64_t n, Value expected)
{
  int64_t value = 0;
  bool is_defined = expression_evaluate(text, n, &value, NULL);
  if (is_defined != expected.is_defined || (is_defined && value != expected.value))
    g_error("%s has the wrong value when n is %" PRId64, text, n);
}

static void try_text(const char *text, int64_t n)
{
  g_autoptr(GError) error = NULL;
  Dim3 size;
  bool is_size = expression_evaluate_dim3(text, n, &size, &error);
  assert_read_or_refused(is_size, error);
  int64_t value = 0;
  if (expression_evaluate(text, n, &value, NULL))
    g_assert_true(is_size && size.x == value && size.y == 1 && size.z == 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const int64_t sizes[] = {1, 6, 8, SETUP_MAX_N};
  Choices choices = {data, data + size, sizes[size % G_N_ELEMENTS(sizes)]};
  g_autofree char *text = g_strndup((const char *)data, size);
  try_text(text, choices.n);

  g_autoptr(GString) built = g_string_new(NULL);
  Value expected = build(&choices, 0, 0, built);
  assert_value(built->str, choices.n, expected);
  return 0;
}
