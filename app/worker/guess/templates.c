/* Finds the headings of template kernels, and guesses their arguments from their names. */
#include "guess/templates.h"

#include "base/error.h"
#include "source/outline.h"

#include <string.h>

static const char *usual_argument(const char *parameter)
{
  static const struct {
    const char *pattern, *argument;
  } usual[] = {
      {"^\\s*(typename|class)\\s+\\w*(op|func)", NULL},
      {"^\\s*(typename|class)\\b", "int"},
      {"\\bbool\\b", "false"},
      {"per_?thread|items|coarse|grain|\\bvt\\b|\\bipt\\b", "2"},
      {"warp_?size", "32"},
      {"block|threads|section|tile|\\b(nt|bs|tpb)\\b", "256"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
    if (g_regex_match_simple(usual[i].pattern, parameter, G_REGEX_CASELESS, 0))
      return usual[i].argument;
  return NULL;
}

static char *with_arguments(const char *name, const char *list, GError **error)
{
  g_auto(GStrv) parameters = g_strsplit(list, ",", -1);
  g_autoptr(GString) arguments = g_string_new(NULL);
  for (GStrv parameter = parameters; *parameter && !strchr(*parameter, '='); parameter++) {
    const char *argument = usual_argument(*parameter);
    if (!argument) {
      error_refuse(error, "%s is a template: give its arguments, as in --entry '%s<%s>'.", name,
                   name, list);
      return NULL;
    }
    g_string_append_printf(arguments, "%s%s", arguments->len ? ", " : "", argument);
  }
  return g_strdup_printf("%s<%s>", name, arguments->str);
}

static bool has_kernel_for(const Setup *setup, const Program *program)
{
  for (unsigned i = 0; i < program->kernels->len; i++) {
    const char *name = ((Kernel *)program->kernels->pdata[i])->name;
    if (setup->entry.name ? g_str_has_prefix(name, setup->entry.name)
                          : program_name_score(name) > 0)
      return true;
  }
  return false;
}

static int compare_names(const void *a, const void *b)
{
  return program_name_score(*(char *const *)b) - program_name_score(*(char *const *)a);
}

GPtrArray *instances_choose(const Setup *setup, const Program *program, GError **error)
{
  GPtrArray *instances = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  if (has_kernel_for(setup, program))
    return instances;
  g_autoptr(GRegex) heading = g_regex_new(
      "template\\s*<([^<>]+)>[^;{}()]*__global__(?:[^;{}()]|__launch_bounds__\\s*\\([^)]*\\))*?"
      "\\b(?!__launch_bounds__)(\\w+)\\s*\\(",
      0, 0, NULL);
  g_autofree char *code = outline_without_comments(setup->source.text);
  g_autoptr(GError) unclear = NULL;
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(heading, code, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *list = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    bool is_wanted = setup->entry.name ? g_str_equal(setup->entry.name, name)
                                       : !program->kernels->len || program_name_score(name) > 0;
    char *instance = is_wanted ? with_arguments(name, list, unclear ? NULL : &unclear) : NULL;
    if (instance)
      g_ptr_array_add(instances, instance);
  }
  g_ptr_array_sort(instances, compare_names);
  if (unclear && !instances->len && (setup->entry.name || !program->kernels->len))
    g_propagate_error(error, g_steal_pointer(&unclear));
  return instances;
}
