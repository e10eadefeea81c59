/* Scores each parameter for each role. */
#include "guess/roles.h"

#include "base/error.h"

#include <string.h>

static bool is_role(const char *value)
{
  return g_strv_contains((const char *[]){"input", "output", "inout", NULL}, value);
}

static const char *value_for(const char *argument, const Parameter *parameter)
{
  size_t length = strlen(parameter->name);
  bool matches = strncmp(argument, parameter->name, length) == 0 && argument[length] == '=';
  return matches ? argument + length + 1 : NULL;
}

const char *roles_given_value(const Setup *setup, const Parameter *parameter)
{
  const char *given = NULL;
  for (GStrv argument = setup->entry.arguments; argument && *argument; argument++) {
    const char *value = value_for(*argument, parameter);
    given = value && !is_role(value) ? value : given;
  }
  return given;
}

bool roles_fit(const GArray *parameters, const Setup *setup)
{
  for (GStrv argument = setup->entry.arguments; argument && *argument; argument++) {
    unsigned i = 0;
    while (i < parameters->len && !value_for(*argument, &g_array_index(parameters, Parameter, i)))
      i++;
    if (i == parameters->len)
      return false;
  }
  return true;
}

static bool is_named(const Parameter *parameter, const char *pattern)
{
  return g_regex_match_simple(pattern, parameter->name, G_REGEX_CASELESS, 0);
}

static bool is_named_as_helper(const Parameter *parameter)
{
  return is_named(parameter, "block|aux|total|flag|status|counter|partial|carry|tile|te?mp|scratch|"
                             "offset|incr|^(d_|g_|dev_)?sums?$");
}

static bool is_named_as_output(const Parameter *parameter)
{
  return is_named(parameter, "out|odata|dst|dest|res|scan|prefix|^(d_|g_)?y$");
}

static int score_input(const Parameter *parameter)
{
  if (!parameter->is_pointer || (parameter->is_written && !parameter->is_read))
    return 0;
  int use = (parameter->is_read ? 8 : 0) + (parameter->is_written ? 0 : 2) + parameter->is_const;
  int name = is_named(parameter, "(^|_)in|input|idata|src|source|^(d_|g_)?x$") ? 1 : 0;
  return 8 + use + name - (is_named_as_helper(parameter) ? 4 : 0) -
         (is_named_as_output(parameter) ? 1 : 0);
}

static int score_output(const Parameter *parameter, bool is_input)
{
  if (!parameter->is_pointer || parameter->is_const ||
      (parameter->is_read && !parameter->is_written))
    return 0;
  if (is_input)
    return parameter->is_written ? 15 : 0;
  return (parameter->is_written ? 16 : 8) + (is_named_as_output(parameter) ? 2 : 0) -
         (is_named_as_helper(parameter) ? 4 : 0);
}

static int score_count(const Setup *setup, const Parameter *parameter)
{
  if (parameter->is_pointer || parameter->is_struct || type_is_float(parameter->type) ||
      parameter->size == 1 || roles_given_value(setup, parameter))
    return 0;
  if (is_named(parameter, "stride|offset|step|level|depth|^d$|flag|clusive|index$|idx$"))
    return 0;
  return 1 + (is_named(parameter, "^n$") ? 4 : 0) +
         (is_named(parameter, "len|size|count|num|elem|items|^n_") ? 2 : 0) -
         (is_named(parameter, "block|tile|thread|batch") ? 1 : 0);
}

bool roles_usual_value(const Parameter *parameter, int64_t *value)
{
  static const struct {
    const char *pattern;
    int64_t value;
  } usual[] = {
      {"batch|rows|^(num_?)?(runs|iters|iterations|rep[a-z]*)$", 1},
      {"clusive|^(is|use)_?[a-z]|verbose|debug|flag|^(store|save|write)|mode", 0},
      {"(block|blk)_?(size|sz|dim)|threads", 128},
      {"(block|base|start|global).*(offset|index|idx)|^(base|start|init|identity|carry)$", 0},
  };
  *value = 0;
  for (size_t i = 0; parameter->size > 1 && i < G_N_ELEMENTS(usual); i++)
    if (is_named(parameter, usual[i].pattern)) {
      *value = usual[i].value;
      return true;
    }
  return parameter->size == 1;
}

static bool take_given_roles(const Kernel *kernel, const Setup *setup, Roles *roles, GError **error)
{
  for (GStrv argument = setup->entry.arguments; argument && *argument; argument++) {
    const char *value = NULL;
    int index = NONE;
    while (!value && ++index < (int)kernel->parameters->len)
      value = value_for(*argument, kernel_parameter(kernel, index));
    if (!value || (is_role(value) && !kernel_parameter(kernel, index)->is_pointer)) {
      g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, "--arg %s names no %sparameter of %s.",
                  *argument, value ? "pointer " : "", kernel->name);
      return false;
    }
    if (is_role(value) && !g_str_equal(value, "output"))
      roles->input = index;
    if (is_role(value) && !g_str_equal(value, "input"))
      roles->output = index;
  }
  return true;
}

static void consider(int *chosen, int *best, int index, int score)
{
  if (score > *best) {
    *best = score;
    *chosen = index;
  }
}

bool roles_guess(const Kernel *kernel, const Setup *setup, Roles *roles, GError **error)
{
  *roles = (Roles){NONE, NONE, NONE};
  if (!take_given_roles(kernel, setup, roles, error))
    return false;
  int count = (int)kernel->parameters->len;
  int best = roles->input == NONE ? 0 : G_MAXINT;
  for (int i = 0; i < count; i++)
    consider(&roles->input, &best, i,
             i == roles->output ? 0 : score_input(kernel_parameter(kernel, i)));
  best = roles->output == NONE ? 0 : G_MAXINT;
  for (int i = 0; i < count; i++)
    consider(&roles->output, &best, i,
             score_output(kernel_parameter(kernel, i), i == roles->input));
  best = 0;
  for (int i = 0; i < count; i++)
    consider(&roles->count, &best, i, score_count(setup, kernel_parameter(kernel, i)));
  return true;
}
