/* Guesses the arguments of template kernels from the names of their parameters. */
#include "guess/templates.h"

#include "base/error.h"
#include "compile/clang.h"
#include "guess/names.h"

#include <string.h>

static char *with_arguments(const char *name, GStrv parameters, GError **error)
{
  g_autoptr(GString) arguments = g_string_new(NULL);
  for (GStrv parameter = parameters; *parameter && !strchr(*parameter, '='); parameter++) {
    const char *argument = name_template_argument(*parameter);
    if (!argument) {
      g_autofree char *list = g_strjoinv(", ", parameters);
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
  if (has_kernel_for(entry, program) || !strstr(source->text, "template"))
    return instances;
  g_autoptr(SourceIndex) index = clang_index(source);
  g_autoptr(GError) unclear = NULL;
  for (unsigned i = 0; i < index->templates->len; i++) {
    const TemplateKernel *kernel = &g_array_index(index->templates, TemplateKernel, i);
    const char *name = kernel->name;
    bool is_wanted =
        entry ? g_str_equal(entry, name) : !program->kernels->len || name_scan_score(name) > 0;
    char *instance = is_wanted ? with_arguments(name, (GStrv)kernel->parameters->pdata,
                                                unclear ? NULL : &unclear)
                               : NULL;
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
