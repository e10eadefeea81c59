/* Any bytes as a user's text file: its encoding, its typography, and the numbers in it. */
#include "fuzz.h"

#include "setup/input.h"
#include "setup/typography.h"

/* Saving what was opened, and opening that, gives the same text. */
static void try_saving(const char *text, TextFormat format)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) bytes = text_encode(text, format, &error);
  g_assert_no_error(error);
  size_t size = 0;
  const char *data = g_bytes_get_data(bytes, &size);
  g_autofree char *again = text_decode(size ? data : "", size);
  g_assert_cmpstr(again, ==, text);
}

/* The repair is offered just when the check fails, keeps the lines, and is needed only once. */
static void try_typography(char *text)
{
  g_autoptr(GError) error = NULL;
  bool is_plain = typography_check(&(Source){.file = "a.cu", .text = text}, &error);
  assert_read_or_refused(is_plain, error);
  g_autofree char *repaired = typography_repair(text);
  g_assert_true(is_plain == !repaired);
  if (is_plain)
    return;
  assert_utf8(repaired);
  g_assert_cmpuint(text_line_at(repaired, strlen(repaired)), ==, text_line_at(text, strlen(text)));
  g_assert_true(typography_check(&(Source){.file = "a.cu", .text = repaired}, NULL));
}

/* Printed again in another of the usual styles, the values read the same. */
static void try_printing(const GArray *values, ScalarType type, size_t style)
{
  static const char *const styles[][3] = {{"", ", ", ""},
                                          {"[", " ", "]"},
                                          {"value\n", "\n", "\n"},
                                          {"", "\t", "\n"},
                                          {"int a[] = {", ", ", "};"},
                                          {"", ";", ""}};
  const char *const *parts = styles[style % G_N_ELEMENTS(styles)];
  g_autoptr(GString) text = g_string_new(parts[0]);
  for (unsigned i = 0; i < values->len; i++) {
    g_autofree char *value = value_format(type, g_array_index(values, uint64_t, i));
    g_string_append_printf(text, "%s%s", value, i + 1 < values->len ? parts[1] : parts[2]);
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) again = input_values(text->str, type, values->len, &error);
  g_assert_no_error(error);
  g_assert_cmpmem(again->data, again->len * sizeof(uint64_t), values->data,
                  values->len * sizeof(uint64_t));
}

static void try_numbers(const char *text, size_t choice)
{
  ScalarType type = choice % TYPE_POINTER;
  int64_t count = 0;
  g_autoptr(GError) error = NULL;
  bool is_input = input_count(text, &count, &error);
  assert_read_or_refused(is_input, error);
  g_clear_error(&error);

  int64_t n = is_input && count ? count : SETUP_DEFAULT_N;
  g_autoptr(GArray) values = input_values(text, type, n, &error);
  assert_read_or_refused(values, error);
  if (!values)
    return;
  g_assert_true(is_input);
  g_assert_cmpint(values->len, ==, n);
  try_printing(values, type, choice / TYPE_POINTER);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  TextFormat format;
  g_autofree char *text = text_decode_format((const char *)data, size, &format);
  if (text) {
    assert_utf8(text);
    g_assert_null(strchr(text, '\r'));
    try_saving(text, format);
    try_typography(text);
    try_numbers(text, size);
  }
  /* An option on the command line is not decoded. */
  g_autofree char *raw = g_strndup((const char *)data, size);
  if (g_strcmp0(raw, text) != 0)
    try_numbers(raw, size);
  return 0;
}
