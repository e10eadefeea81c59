/* Reads clang's messages, takes out what they point at, and tries again. */
#include "guess/salvage.h"

#include "base/error.h"

#include "guess/missing-header.h"
#include "source/dialect.h"
#include "source/launch-text.h"
#include "source/outline.h"

#include <string.h>

enum { MAX_ATTEMPTS = 24 };

typedef struct {
  Setup *setup;         /* a copy, which is cut down */
  const char *original; /* the source before that */
  GString *notes;
  GPtrArray *missing; /* the names of headers */
  GError *needed;     /* the first failure of a kernel or main */
  bool has_lost_scan;
  bool is_excused; /* something is missing, so even a main may fail through no fault of its own */
} Attempt;

static char *first_group(const char *pattern, const char *text, int group)
{
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, group) : NULL;
}

static bool replace_missing_header(Attempt *attempt, const char *header, unsigned line)
{
  if (g_ptr_array_find_with_equal_func(attempt->missing, header, g_str_equal, NULL))
    return false;
  g_autoptr(GString) note = g_string_new(NULL);
  Supplied supplied = stand_in_supply(attempt->setup, header, note);
  if (!supplied)
    return false;
  if (supplied != SUPPLIED_NEARBY)
    g_ptr_array_add(attempt->missing, g_strdup(header));
  attempt->is_excused |= supplied != SUPPLIED_NEARBY;
  g_string_append_printf(attempt->notes, "Line %u: %s.\n", line, note->str);
  return true;
}

static bool leave_out_include(Attempt *attempt, unsigned line, const char *reason)
{
  char *start = attempt->setup->source.text;
  for (unsigned at = 1; at < line && start; at++)
    start = strchr(start, '\n') ? strchr(start, '\n') + 1 : NULL;
  g_autofree char *text = start ? g_strndup(start, strcspn(start, "\n")) : NULL;
  g_autofree char *name = text ? first_group("^\\s*#\\s*include\\s*[<\"]([^>\"]*)", text, 1) : NULL;
  if (!name)
    return false;
  memset(start, ' ', strlen(text));
  g_string_append_printf(attempt->notes, "Line %u: the header %s is left out: %s.\n", line, name,
                         reason);
  g_ptr_array_add(attempt->missing, g_steal_pointer(&name));
  attempt->is_excused = true;
  return true;
}

static bool leave_out_declaration(Attempt *attempt, unsigned line, const char *reason,
                                  const GError *failure)
{
  Setup *setup = attempt->setup;
  Span span;
  if (!outline_find(setup->source.text, line, &span))
    return false;
  g_autofree char *name = outline_name(setup->source.text, span);
  bool is_kernel =
      g_strstr_len(setup->source.text + span.start, (gssize)(span.end - span.start), "__global__");
  bool is_entry = setup->entry.name ? g_str_equal(name, setup->entry.name)
                                    : is_kernel || g_str_equal(name, "main");
  if (is_entry && !attempt->needed)
    attempt->needed = g_error_copy(failure);
  attempt->is_excused |= stand_in_is_to_blame(reason);
  /* A scan that the file never launches is a spare, if it launches others. */
  g_auto(LaunchText) any = {0};
  g_auto(LaunchText) own = {0};
  bool is_spare = launch_text_find(attempt->original, NULL, &any) &&
                  !launch_text_find(attempt->original, name, &own);
  attempt->has_lost_scan |=
      is_entry && (setup->entry.name || (is_kernel && program_name_score(name) > 0 && !is_spare));
  outline_blank(setup->source.text, span);
  g_string_append_printf(attempt->notes, "Line %u: %s is left out: %s.\n", line, name, reason);
  return true;
}

/* What the text itself doesn't show may be in a header. */
static bool switch_to_cxx20(Attempt *attempt, const char *reason)
{
  char **source = &attempt->setup->source.text;
  if (g_str_has_suffix(*source, DIALECT_ASK_FOR_CXX20) ||
      !g_regex_match_simple("'(concept|requires|consteval)'|'auto' not allowed in function|"
                            "'(span|bit_\\w+|ranges|source_location)' in namespace 'std'",
                            reason, G_REGEX_RAW, 0))
    return false;
  g_autofree char *before = *source;
  *source = g_strconcat(before, DIALECT_ASK_FOR_CXX20, NULL);
  g_string_append(attempt->notes, "It is compiled as C++20.\n");
  return true;
}

/* Returns whether anything was changed. */
static bool cut_down(Attempt *attempt, const GError *failure)
{
  g_autofree char *file = g_regex_escape_string(attempt->setup->source.file, -1);
  g_autofree char *in_main = g_strdup_printf("^(?:In file included from )?%s:(\\d+):", file);
  g_autofree char *line_text = first_group(in_main, failure->message, 1);
  unsigned line = line_text ? strtoul(line_text, NULL, 10) : 0;
  g_autofree char *header = first_group("fatal error: '(.*)' file not found", failure->message, 1);
  if (header && replace_missing_header(attempt, header, line))
    return true;

  g_autofree char *reason = first_group("error: (.*?)(; did you mean .*)?$", failure->message, 1);
  if (!reason || !line)
    return false;
  if (switch_to_cxx20(attempt, reason))
    return true;
  if (!g_str_has_prefix(failure->message, "In file included from "))
    return leave_out_declaration(attempt, line, reason, failure);
  /* An error in a header's template is the fault of the line that asked for it. */
  g_autofree char *asked = g_strdup_printf("\\A(?:(?!error:)[\\s\\S])*error:(?:(?!error:)[\\s\\S])*"
                                           "^%s:(\\d+):\\d+: note: in instantiation",
                                           file);
  g_autofree char *asker = first_group(asked, failure->message, 1);
  return asker ? leave_out_declaration(attempt, strtoul(asker, NULL, 10), reason, failure)
               : leave_out_include(attempt, line, reason);
}

/* A pasted fragment often has the launch, and not the kernel. */
static bool refuse_absent_kernel(const Setup *setup, GError **error)
{
  g_auto(LaunchText) launch = {0};
  if (strstr(setup->source.text, "#include \"") ||
      !launch_text_find(setup->source.text, NULL, &launch))
    return false;
  g_autofree char *declared = g_strdup_printf("\\b%s\\s*\\(", launch.kernel);
  if (g_regex_match_simple(declared, setup->source.text, G_REGEX_RAW, 0))
    return false;
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE,
              "%s:%u:1: error: this launches the kernel %s, which isn't in the text. Add its "
              "__global__ function too.",
              setup->source.file, launch.line, launch.kernel);
  return true;
}

/* clang's words for it would read as a mistake of the user's. */
static bool refuse_nested_launch(const GError *failure, GError **error)
{
  g_autofree char *place =
      first_group("\\A(.*): error: (reference to __global__ function '\\w+' in __(global|device)__|"
                  "kernel launch from __device__ or __global__)",
                  failure->message, 1);
  if (place)
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE,
                "%s: error: a launch from a kernel is not supported. Launch it from the host.",
                place);
  return place != NULL;
}

static bool is_good_enough(const Attempt *attempt, const Program *program)
{
  return program && program->kernels->len && !attempt->has_lost_scan &&
         (!attempt->needed || attempt->is_excused);
}

static void explain_failure(const Attempt *attempt, const GError *first, const GError *last,
                            GError **error)
{
  const GError *cause = last ? last : first;
  cause = attempt->needed ? attempt->needed : cause;
  g_autoptr(GString) message = g_string_new(cause->message);
  for (unsigned i = 0; cause != first && i < attempt->missing->len; i++)
    g_string_append_printf(message,
                           "\nThe header %s is missing or doesn't compile, which may be why.",
                           (char *)g_ptr_array_index(attempt->missing, i));
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE,
                      attempt->is_excused || strstr(first->message, "file not found")
                          ? message->str
                          : first->message);
}

bool salvage_compile(const Setup *setup, Salvage *salvage, GError **error)
{
  g_autoptr(Setup) copy = setup_copy(setup);
  g_autoptr(GString) notes = g_string_new(NULL);
  g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) first = NULL;
  g_autoptr(Program) program = program_compile(copy, &first);
  if (first && !g_error_matches(first, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE)) {
    g_propagate_error(error, g_steal_pointer(&first));
    return false;
  }
  if (first && (refuse_absent_kernel(setup, error) || refuse_nested_launch(first, error)))
    return false;

  Attempt attempt = {
      .setup = copy, .original = setup->source.text, .notes = notes, .missing = missing};
  g_autoptr(GError) failure = first ? g_error_copy(first) : NULL;
  for (int tries = 0; failure && tries < MAX_ATTEMPTS &&
                      g_error_matches(failure, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE);
       tries++) {
    if (!cut_down(&attempt, failure) || attempt.has_lost_scan ||
        (attempt.needed && !attempt.is_excused))
      break;
    g_clear_error(&failure);
    program = program_compile(copy, &failure);
  }
  bool is_good = !first || is_good_enough(&attempt, program);
  if (is_good)
    *salvage = (Salvage){g_steal_pointer(&program), g_steal_pointer(&copy->source.text),
                         g_steal_pointer(&copy->source.include_directories),
                         first ? g_strdup(g_strchomp(notes->str)) : NULL,
                         missing->len ? NULL : g_steal_pointer(&attempt.needed)};
  else
    explain_failure(&attempt, first, failure, error);
  g_clear_error(&attempt.needed);
  return is_good;
}

void salvage_clear(Salvage *salvage)
{
  g_clear_pointer(&salvage->program, program_free);
  g_clear_pointer(&salvage->source, g_free);
  g_clear_pointer(&salvage->include_directories, g_strfreev);
  g_clear_pointer(&salvage->notes, g_free);
  g_clear_error(&salvage->loss);
}
