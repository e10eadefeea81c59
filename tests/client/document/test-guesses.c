/* The lines of the form of guesses. */
#include "document/guesses.h"
#include "support/expect.h"

static void test_arguments(void)
{
  g_autoptr(Setup) setup = setup_new();
  g_assert_true(guesses_set_argument(setup, "out", "n", NULL));
  g_assert_true(guesses_set_argument(setup, "out", " output; min(n, 4) ", NULL));
  g_assert_cmpstrv(setup->entry.arguments, ((const char *[]){"out=output", "out=min(n, 4)", NULL}));

  g_autoptr(GError) asks = NULL;
  error_refuse_for(&asks, REFUSAL_NEEDS_ARGUMENT, "stride", "Any words will do.");
  g_autoptr(Trace) trace = trace_new();
  const Argument used[] = {{.name = "in", .role = ARGUMENT_INPUT},
                           {.name = "out", .role = ARGUMENT_ZEROS}};
  g_array_append_vals(trace->arguments, used, G_N_ELEMENTS(used));
  g_autoptr(GArray) guesses = guesses_list_arguments(setup, trace, asks);
  const ArgumentGuess *guess = &g_array_index(guesses, ArgumentGuess, 0);
  g_assert_cmpuint(guesses->len, ==, 3);
  g_assert_cmpstr(guess[0].used, ==, "input");
  g_assert_null(guess[0].given);
  g_assert_cmpstr(guess[1].given, ==, "output; min(n, 4)");
  g_assert_cmpstr(guess[2].name, ==, "stride");

  g_autoptr(GError) error = NULL;
  g_assert_false(guesses_set_argument(setup, "out", "result", &error));
  assert_error_says(error, UPSWEEP_ERROR_SETUP, "out takes input, output, inout");
  g_assert_true(guesses_set_argument(setup, "out", "", NULL));
  g_assert_null(setup->entry.arguments[0]);
}

static void test_words(void)
{
  const char *expected[] = {"N=8", "T=unsigned int", "FAST", NULL};
  g_auto(GStrv) words = NULL;
  g_assert_true(guesses_split_words("-DN=8 -D 'T=unsigned int' FAST", "-D", &words, NULL));
  g_assert_cmpstrv(words, expected);
  g_autofree char *line = guesses_join_words(words);
  g_assert_cmpstr(line, ==, "N=8 'T=unsigned int' FAST");
  g_assert_false(guesses_split_words("'open", "-D", &words, NULL));
  g_assert_true(guesses_split_words(" ", "-D", &words, NULL));
  g_assert_null(words[0]);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/guesses/arguments", test_arguments);
  g_test_add_func("/guesses/words", test_words);
  return g_test_run();
}
