/* Setups as text, source encodings, examples and GPU models. */
#include "base/text-file.h"
#include "setup/example.h"
#include "setup/gpu-model.h"
#include "setup/setup-text.h"
#include "support/expect.h"

static void test_text_round_trip(void)
{
  g_autoptr(Setup) setup = setup_new();
  setup_set(&setup->source.text, "  // é \\n\n[setup]\n\tn=3; \n");
  setup_set(&setup->source.directory, "/caf\xe9 100%");
  setup_set(&setup->launch.shared, "");
  setup_set(&setup->data.input, "\f 1");
  setup_set(&setup->launch.grid, " \f1");
  setup->source.defines = g_strsplit("A=1;2|B=\"%41\"", "|", -1);
  setup->data.n = 100;
  setup->hardware.device = DEVICE_CUDA;

  g_autoptr(Setup) copy = setup_copy(setup);
  g_autofree char *text = setup_to_text(copy);
  g_autoptr(Setup) read = setup_from_text(text, NULL);
  g_assert_cmpstr(read->source.text, ==, setup->source.text);
  g_assert_cmpstr(read->source.directory, ==, setup->source.directory);
  g_assert_cmpstr(read->launch.shared, ==, "");
  g_assert_cmpstr(read->data.input, ==, setup->data.input);
  g_assert_cmpstr(read->launch.grid, ==, setup->launch.grid);
  g_assert_null(read->launch.block);
  g_assert_cmpstrv(read->source.defines, setup->source.defines);
  g_assert_cmpint(read->data.n, ==, 100);
  g_assert_cmpint(read->hardware.device, ==, DEVICE_CUDA);
}

static void test_bad_text(void)
{
  static const char *const cases[][2] = {
      {"[setup]\nblok=1", "no key \"blok\""},
      {"[setup]\nn=eight", "\"n\""},
      {"[setup]\nexpect=both", "\"expect\""},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(setup_from_text(cases[i][0], &error));
    assert_error_says(error, UPSWEEP_ERROR_SETUP, cases[i][1]);
  }
}

static void assert_decodes(const char *bytes, size_t size, const char *expected)
{
  g_autofree char *text = text_decode(bytes, size);
  g_assert_cmpstr(text, ==, expected);
}
#define ASSERT_DECODES(literal, expected) assert_decodes(literal, sizeof(literal) - 1, expected)

static void test_encodings(void)
{
  ASSERT_DECODES("", "");
  ASSERT_DECODES("\ufeffx\r\ny\rz", "x\ny\nz");
  ASSERT_DECODES("\xff\xfex\0\xe9\0\r\0\n\0", "xé\n");
  ASSERT_DECODES("\xfe\xff\0x\0\xe9", "xé");
  ASSERT_DECODES("\ufeff\ufeff\ufeffx", "x");
  ASSERT_DECODES("x\0y\0", "xy");
  ASSERT_DECODES("// gr\xf6\xdfte \x93x\x94", "// größte “x”");
  ASSERT_DECODES("// \xc9\xa8\xc3\xe8", "// 扫描");
  ASSERT_DECODES("\177ELF\2\1\1\0\0", NULL);
}

static void test_endless_file(void)
{
  g_autoptr(GError) error = NULL;
  g_assert_null(setup_open("/dev/zero", &error));
  assert_error_says(error, UPSWEEP_ERROR_LIMIT, "limit of 4 MB");
}

static void test_examples_are_complete(void)
{
  g_assert_cmpstr(example_at(0)->name, ==, EXAMPLE_DEFAULT);
  for (unsigned i = 0; example_at(i); i++) {
    const Example *example = example_at(i);
    g_assert_true(example->title && example->summary && example->group);
    g_autoptr(Setup) setup = example_open(example->name, NULL);
    g_assert_true(setup_validate(setup, NULL));
    g_assert_nonnull(strstr(setup->source.text, "__global__"));
    g_assert_true(!setup->gallery.corrected || example_find(setup->gallery.corrected));
  }
}

static void test_launch_limits(void)
{
  static const struct {
    const char *model;
    Dim3 grid, block;
    int64_t shared;
    LaunchField field;
    const char *words;
  } cases[] = {
      {NULL, {INT32_MAX, 65535, 1}, {1024, 1, 1}, 49152, FIELD_NONE, NULL},
      {NULL, {1, 1, 1}, {1025, 1, 1}, 0, FIELD_BLOCK, "1025 threads, and the H100 allows at most"},
      {NULL, {1, 1, 1}, {0, 1, 1}, 0, FIELD_BLOCK, "at least 1 thread"},
      {NULL, {1, 1, 1}, {-1, -1, 1}, 0, FIELD_BLOCK, "at least 1 thread"},
      {NULL, {1, 1, 1}, {1, 1, 65}, 0, FIELD_BLOCK, "block.z is 65"},
      {NULL, {0, 1, 1}, {1, 1, 1}, 0, FIELD_GRID, "at least 1 block"},
      {NULL, {1, 65536, 1}, {1, 1, 1}, 0, FIELD_GRID, "grid.y is 65536"},
      {NULL, {1, 1, 1}, {1, 1, 1}, 49153, FIELD_SHARED, "at most 49152"},
      {NULL, {1, 1, 1}, {1, 1, 1}, -4, FIELD_SHARED, "0 to 49152"},
      {"tesla-c870", {1, 1, 1}, {513, 1, 1}, 0, FIELD_BLOCK, "at most 512"},
      {"geforce-9400m", {1, 1, 2}, {1, 1, 1}, 0, FIELD_GRID, "grid.z is 2"},
      {"geforce-gt520", {65536, 1, 1}, {1, 1, 1}, 0, FIELD_GRID, "at most 65535"},
      {"t4", {65536, 1, 1}, {1024, 1, 1}, 0, FIELD_NONE, NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *reason = NULL;
    LaunchField field = gpu_model_refuses(gpu_model_find(cases[i].model, NULL), cases[i].grid,
                                          cases[i].block, cases[i].shared, &reason);
    g_assert_cmpint(field, ==, cases[i].field);
    g_assert_true(cases[i].words ? strstr(reason, cases[i].words) != NULL : !reason);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/setup/text-round-trip", test_text_round_trip);
  g_test_add_func("/setup/bad-text", test_bad_text);
  g_test_add_func("/setup/encodings", test_encodings);
  g_test_add_func("/setup/endless-file", test_endless_file);
  g_test_add_func("/setup/examples-are-complete", test_examples_are_complete);
  g_test_add_func("/setup/launch-limits", test_launch_limits);
  return g_test_run();
}
