/* Curly quotes and odd spaces: found and repaired in code, and left alone everywhere else. */
#include "setup/typography.h"
#include "support/expect.h"

static void test_repairs(void)
{
  static const char *const cases[][2] = {
      {"printf(“it’s // %d\\n”, n – 1);", "printf(\"it’s // %d\\n\", n - 1);"},
      {"puts(\"a”); c = ‘x’;", "puts(\"a\"); c = 'x';"},
      {"#include\u00a0“scan.h”\n", "#include \"scan.h\"\n"},
      {"\u00a0\u00a0int\u200b\u3000n = 1'000\u00a0;", "  int n = 1'000 ;"},
      {"c = '\"';\u00a0/* “a” */\u00a0", "c = '\"'; /* “a” */ "},
      {"#if 0\n“a”\n#else\n“b”\n#endif", "#if 0\n“a”\n#else\n\"b\"\n#endif"},
      {"s = “", "s = \""},
      {"n = 1\u200b'000 – 1;", "n = 1'000 - 1;"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *repaired = typography_repair(cases[i][0]);
    g_assert_cmpstr(repaired, ==, cases[i][1]);
  }
}

static void test_no_false_alarms(void)
{
  static const char *const sources[] = {
      "// it’s “fine” \\\n and – so is this\n",
      "/* “a”\n\u00a0 */ int é;",
      "puts(\"she said “hi” \\\" – \");",
      "s = R\"x(\" “a”\n”)x\";",
      "#if 0\n#ifdef A\n#else\n#endif\ndon’t\n#endif\n",
      "#error don’t\n",
      "s = \"\\",
      "",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_autofree char *repaired = typography_repair(sources[i]);
    g_assert_cmpstr(repaired, ==, NULL);
  }
}

static void test_message(void)
{
  Setup setup = {.source.file = "a.cu", .source.text = "int n;\n/* é */ puts(“a”);\n\n\u00a0n++;"};
  g_autoptr(GError) error = NULL;
  g_assert_false(typography_check(&setup.source, &error));
  assert_error_says(error, UPSWEEP_ERROR_COMPILE,
                    "a.cu:2:14: error: U+201C is a curly quote, where C needs \"\n"
                    "a.cu:4:1: error: U+00A0 is a non-breaking or wide space\n2 lines have");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/typography/repairs", test_repairs);
  g_test_add_func("/typography/no-false-alarms", test_no_false_alarms);
  g_test_add_func("/typography/message", test_message);
  return g_test_run();
}
