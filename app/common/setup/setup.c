/* Makes, copies, opens and validates setups. */
#include "setup/setup.h"

#include "base/error.h"
#include "setup/example.h"
#include "setup/expression.h"
#include "setup/gpu-model.h"
#include "setup/host-setup.h"
#include "setup/input.h"
#include "setup/saved-setup.h"
#include "setup/setup-fields.h"
#include "base/text-file.h"

#include <inttypes.h>
#include <string.h>

static const char *const expect_names[] = {"guess", "exclusive", "inclusive", "none", NULL};
static const char *const device_names[] = {"auto", "cpu", "cuda", NULL};
static const char *const host_names[] = {"forbidden", "sandboxed", "unsandboxed", NULL};

const SetupField setup_fields[] = {
    {"file", SETUP_FIELD_TEXT, offsetof(Setup, file), NULL},
    {"directory", SETUP_FIELD_BYTES, offsetof(Setup, directory), NULL},
    {"title", SETUP_FIELD_TEXT, offsetof(Setup, title), NULL},
    {"corrected", SETUP_FIELD_TEXT, offsetof(Setup, corrected), NULL},
    {"story", SETUP_FIELD_TEXT, offsetof(Setup, story), NULL},
    {"entry", SETUP_FIELD_TEXT, offsetof(Setup, entry), NULL},
    {"n", SETUP_FIELD_NUMBER, offsetof(Setup, n), NULL},
    {"pad", SETUP_FIELD_TEXT, offsetof(Setup, pad), NULL},
    {"grid", SETUP_FIELD_TEXT, offsetof(Setup, grid), NULL},
    {"block", SETUP_FIELD_TEXT, offsetof(Setup, block), NULL},
    {"shared", SETUP_FIELD_TEXT, offsetof(Setup, shared), NULL},
    {"arguments", SETUP_FIELD_LIST, offsetof(Setup, arguments), NULL},
    {"input", SETUP_FIELD_TEXT, offsetof(Setup, input), NULL},
    {"expect", SETUP_FIELD_CHOICE, offsetof(Setup, expect), expect_names},
    {"step", SETUP_FIELD_NUMBER, offsetof(Setup, step), NULL},
    {"host", SETUP_FIELD_CHOICE, offsetof(Setup, host), host_names},
    {"program-arguments", SETUP_FIELD_BYTES, offsetof(Setup, program_arguments), NULL},
    {"overrides", SETUP_FIELD_LIST, offsetof(Setup, overrides), NULL},
    {"device", SETUP_FIELD_CHOICE, offsetof(Setup, device), device_names},
    {"gpu-model", SETUP_FIELD_TEXT, offsetof(Setup, gpu_model), NULL},
    {"include-directories", SETUP_FIELD_LIST, offsetof(Setup, include_directories), NULL},
    {"defines", SETUP_FIELD_LIST, offsetof(Setup, defines), NULL},
    {"source", SETUP_FIELD_TEXT, offsetof(Setup, source), NULL},
    {0},
};

const char *expect_name(Expect expect)
{
  return expect_names[expect];
}

const char *device_choice_name(DeviceChoice device)
{
  return device_names[device];
}

Setup *setup_new(void)
{
  Setup *setup = g_new0(Setup, 1);
  setup->n = SETUP_DEFAULT_N;
  return setup;
}

Setup *setup_copy(const Setup *setup)
{
  Setup *copy = g_memdup2(setup, sizeof *setup);
  for (const SetupField *field = setup_fields; field->key; field++) {
    if (field->kind == SETUP_FIELD_TEXT || field->kind == SETUP_FIELD_BYTES)
      SETUP_MEMBER(char *, copy, field) = g_strdup(SETUP_MEMBER(char *, setup, field));
    else if (field->kind == SETUP_FIELD_LIST)
      SETUP_MEMBER(GStrv, copy, field) = g_strdupv(SETUP_MEMBER(GStrv, setup, field));
  }
  return copy;
}

void setup_free(Setup *setup)
{
  if (!setup)
    return;
  for (const SetupField *field = setup_fields; field->key; field++) {
    if (field->kind == SETUP_FIELD_TEXT || field->kind == SETUP_FIELD_BYTES)
      g_free(SETUP_MEMBER(char *, setup, field));
    else if (field->kind == SETUP_FIELD_LIST)
      g_strfreev(SETUP_MEMBER(GStrv, setup, field));
  }
  g_free(setup);
}

void setup_set(char **field, const char *text)
{
  char *copy = g_strdup(text);
  g_free(*field);
  *field = copy;
}

void setup_forget_launch(Setup *setup)
{
  g_clear_pointer(&setup->grid, g_free);
  g_clear_pointer(&setup->block, g_free);
  g_clear_pointer(&setup->shared, g_free);
  g_clear_pointer(&setup->pad, g_free);
  g_clear_pointer(&setup->overrides, g_strfreev);
  g_clear_pointer(&setup->arguments, g_strfreev);
}

Setup *setup_open(const char *file_or_example, GError **error)
{
  if (!g_file_test(file_or_example, G_FILE_TEST_IS_REGULAR) && example_find(file_or_example))
    return example_open(file_or_example, error);

  g_autoptr(Setup) setup = setup_new();
  setup->file = g_filename_display_name(file_or_example);
  if (!strpbrk(file_or_example, "./") && !g_file_test(file_or_example, G_FILE_TEST_EXISTS)) {
    error_refuse(
        error, "There is no file or example called \"%s\"; `upsweep examples` lists the examples.",
        setup->file);
    return NULL;
  }
  setup->source = text_file_read(file_or_example, SETUP_MAX_SOURCE_BYTES, error);
  if (!setup->source)
    return NULL;
  if (saved_setup_recognise(setup->file, setup->source)) {
    g_autoptr(Setup) container = g_steal_pointer(&setup);
    setup = saved_setup_parse(container->file, container->source, error);
    if (!setup)
      return NULL;
  }
  g_autofree char *path = g_canonicalize_filename(file_or_example, NULL);
  setup->directory = g_path_get_dirname(path);
  return g_steal_pointer(&setup);
}

bool setup_check_n(int64_t n, GError **error)
{
  if (n >= 1 && n <= SETUP_MAX_N)
    return true;
  g_set_error(error, UPSWEEP_ERROR, n < 1 ? UPSWEEP_ERROR_SETUP : UPSWEEP_ERROR_LIMIT,
              "The size is %" PRId64 ", and must be from 1 to %d.", n, SETUP_MAX_N);
  return false;
}

bool setup_validate(const Setup *setup, GError **error)
{
  int64_t n = setup->n;
  int64_t number = 0;
  Dim3 size;
  return setup_check_n(n, error) &&
         (!setup->pad || expression_evaluate(setup->pad, setup->n, &n, error)) &&
         setup_check_n(n, error) &&
         (!setup->grid || expression_evaluate_dim3(setup->grid, n, &size, error)) &&
         (!setup->block || expression_evaluate_dim3(setup->block, n, &size, error)) &&
         (!setup->shared || expression_evaluate(setup->shared, n, &number, error)) &&
         host_setup_validate(setup, error) && input_count(setup->input, &number, error) &&
         gpu_model_find(setup->gpu_model, error);
}
