/* Finds the headings of template kernels, and guesses their arguments from their names. */
#include "guess/templates.h"

#include "base/error.h"
#include "guess/names.h"
#include "source/outline.h"

#include <string.h>

static char *with_arguments(const char *name, const char *list, GError **error)
{
  g_auto(GStrv) parameters = g_strsplit(list, ",", -1);
  g_autoptr(GString) arguments = g_string_new(NULL);
  for (GStrv parameter = parameters; *parameter && !strchr(*parameter, '='); parameter++) {
    const char *argument = name_template_argument(*parameter);
    if (!argument) {
      g_autofree char *heading = g_strdup_printf("%s<%s>", name, list);
      error_refuse_for(error, REFUSAL_TEMPLATE_ARGUMENTS, heading, "%s is a template.", name);
      return NULL;
    }
    g_string_append_printf(arguments, "%s%s", arguments->len ? ", " : "", argument);
  }
  return g_strdup_printf("%s<%s>", name, arguments->str);
}

static bool has_kernel_for(const char *entry, const Program *program)
{
  for (unsigned i = 0; i < program->kernels->len; i++) {
    const char *name = ((Kernel *)program->kernels->pdata[i])->name;
    if (entry ? g_str_has_prefix(name, entry) : name_scan_score(name) > 0)
      return true;
  }
  return false;
}

static int compare_names(const void *a, const void *b)
{
  return name_scan_score(*(char *const *)b) - name_scan_score(*(char *const *)a);
}

/* Such as "scan<int, 256>", likeliest scan first. If there are none, `error` is set when one is
 * needed and its arguments are unclear. */
static GPtrArray *choose_instances(const Source *source, const char *entry, const Program *program,
                                   GError **error)
{
  GPtrArray *instances = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  if (has_kernel_for(entry, program))
    return instances;
  g_autoptr(GRegex) heading = g_regex_new(
      "template\\s*<([^<>]+)>[^;{}()]*__global__(?:[^;{}()]|__launch_bounds__\\s*\\([^)]*\\))*?"
      "\\b(?!__launch_bounds__)(\\w+)\\s*\\(",
      0, 0, NULL);
  g_autofree char *code = outline_without_comments(source->text);
  g_autoptr(GError) unclear = NULL;
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(heading, code, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *list = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    bool is_wanted =
        entry ? g_str_equal(entry, name) : !program->kernels->len || name_scan_score(name) > 0;
    char *instance = is_wanted ? with_arguments(name, list, unclear ? NULL : &unclear) : NULL;
    if (instance)
      g_ptr_array_add(instances, instance);
  }
  g_ptr_array_sort(instances, compare_names);
  if (unclear && !instances->len && (entry || !program->kernels->len))
    g_propagate_error(error, g_steal_pointer(&unclear));
  return instances;
}

Program *templates_compile(const Source *source, const char *entry, GError **error)
{
  bool is_instance = entry && strchr(entry, '<');
  g_autoptr(Program) program = program_compile(source, (char *const *)&entry, is_instance, error);
  if (!program || is_instance)
    return g_steal_pointer(&program);
  GError *unclear = NULL;
  g_autoptr(GPtrArray) instances = choose_instances(source, entry, program, &unclear);
  if (unclear) {
    g_propagate_error(error, unclear);
    return NULL;
  }
  if (!instances->len)
    return g_steal_pointer(&program);

  /* A guess that doesn't compile takes nothing from the likeliest, or from the plain kernels. */
  bool is_needed = entry || !program->kernels->len;
  char *const *names = (char *const *)instances->pdata;
  Program *guessed =
      instances->len > 1 ? program_compile(source, names, instances->len, NULL) : NULL;
  if (!guessed)
    guessed = program_compile(source, names, 1, is_needed ? error : NULL);
  return guessed || is_needed ? guessed : g_steal_pointer(&program);
}
