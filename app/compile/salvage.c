/* Reads clang's messages, takes out what they point at, and tries again. */
#include "compile/salvage.h"

#include "base/error.h"
#include "compile/clang.h"
#include "compile/outline.h"
#include "setup/text-file.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MAX_ATTEMPTS = 16 };

typedef struct {
  Setup *setup; /* a copy, which is cut down */
  GString *notes;
  GPtrArray *missing; /* the names of headers */
  GError *needed;     /* the first failure of a kernel or main */
  bool has_lost_scan;
} Attempt;

static char *first_group(const char *pattern, const char *text, int group)
{
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, group) : NULL;
}

/* Each empty header has a folder of its own, so that it stands in only where it is asked for. */
static bool supply_header(Attempt *attempt, const char *name, const char *contents)
{
  if (g_path_is_absolute(name) ||
      g_ptr_array_find_with_equal_func(attempt->missing, name, g_str_equal, NULL))
    return false;
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, name, -1);
  g_autofree char *own = g_build_filename(g_get_user_cache_dir(), "upsweep-empty", hash, NULL);
  g_autofree char *folder = g_build_filename(own, "for", "names", "that", "climb", NULL);
  g_autofree char *path = g_canonicalize_filename(name, folder);
  g_autofree char *parent = g_path_get_dirname(path);
  if (!g_str_has_prefix(parent, own) || g_mkdir_with_parents(folder, 0700) ||
      g_mkdir_with_parents(parent, 0700) ||
      !g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
    return false;
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  if (attempt->setup->include_directories)
    g_strv_builder_addv(folders, (const char **)attempt->setup->include_directories);
  g_strv_builder_add(folders, folder);
  g_strfreev(attempt->setup->include_directories);
  attempt->setup->include_directories = g_strv_builder_end(folders);
  g_ptr_array_add(attempt->missing, g_strdup(name));
  return true;
}

/* "../include/wb.h" is still a header that we have a stand-in for. */
static bool replace_missing_header(Attempt *attempt, const char *header, unsigned line)
{
  g_autofree char *base = g_path_get_basename(header);
  g_autofree char *ours = g_build_filename(clang_prelude_directory(), base, NULL);
  bool is_known = g_str_has_suffix(base, ".h") && g_file_test(ours, G_FILE_TEST_IS_REGULAR);
  g_autofree char *contents = is_known ? g_strdup_printf("#include <%s>\n", base) : g_strdup("");
  if (!supply_header(attempt, header, contents))
    return false;
  g_string_append_printf(attempt->notes, "Line %u: the header %s is missing, and %s.\n", line,
                         header, is_known ? "our stand-in is used" : "is taken as empty");
  return true;
}

static bool leave_out_include(Attempt *attempt, unsigned line, const char *reason)
{
  char *start = attempt->setup->source;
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
  return true;
}

static bool leave_out_declaration(Attempt *attempt, unsigned line, const char *reason,
                                  const GError *failure)
{
  Setup *setup = attempt->setup;
  Span span;
  if (!outline_find(setup->source, line, &span))
    return false;
  g_autofree char *name = outline_name(setup->source, span);
  bool is_kernel =
      g_strstr_len(setup->source + span.start, (gssize)(span.end - span.start), "__global__");
  bool is_entry =
      setup->entry ? g_str_equal(name, setup->entry) : is_kernel || g_str_equal(name, "main");
  if (is_entry && !attempt->needed)
    attempt->needed = g_error_copy(failure);
  attempt->has_lost_scan |=
      is_entry && (setup->entry || (is_kernel && program_name_score(name) > 0));
  outline_blank(setup->source, span);
  g_string_append_printf(attempt->notes, "Line %u: %s is left out: %s.\n", line, name, reason);
  return true;
}

/* Returns whether anything was taken out. */
static bool cut_down(Attempt *attempt, const GError *failure)
{
  g_autofree char *file = g_regex_escape_string(attempt->setup->file, -1);
  g_autofree char *in_main = g_strdup_printf("^(?:In file included from )?%s:(\\d+):", file);
  g_autofree char *line_text = first_group(in_main, failure->message, 1);
  unsigned line = line_text ? strtoul(line_text, NULL, 10) : 0;
  g_autofree char *header = first_group("fatal error: '(.*)' file not found", failure->message, 1);
  if (header && replace_missing_header(attempt, header, line))
    return true;

  g_autofree char *reason = first_group("error: (.*)$", failure->message, 1);
  if (!reason || !line)
    return false;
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
  g_autoptr(GRegex) launch = g_regex_new("^(?![ \\t]*//).*?\\b(\\w+)\\s*<<\\s*<",
                                         G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int start = 0;
  if (strstr(setup->source, "#include \"") || !g_regex_match(launch, setup->source, 0, &match))
    return false;
  g_autofree char *name = g_match_info_fetch(match, 1);
  g_autofree char *declared = g_strdup_printf("\\b%s\\s*\\(", name);
  if (g_regex_match_simple(declared, setup->source, G_REGEX_RAW, 0))
    return false;
  g_match_info_fetch_pos(match, 1, &start, NULL);
  unsigned line = text_line_at(setup->source, start);
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE,
              "%s:%u:1: error: this launches the kernel %s, which isn't in the text. Add its "
              "__global__ function too.",
              setup->file, line, name);
  return true;
}

/* With a header missing, main may fail through no fault of its own, and its kernels still run. */
static bool is_good_enough(const Attempt *attempt, const Program *program)
{
  return program && program->kernels->len && !attempt->has_lost_scan &&
         (!attempt->needed || attempt->missing->len);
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
                      attempt->missing->len ? message->str : first->message);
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
  if (first && refuse_absent_kernel(setup, error))
    return false;

  Attempt attempt = {.setup = copy, .notes = notes, .missing = missing};
  g_autoptr(GError) failure = first ? g_error_copy(first) : NULL;
  for (int tries = 0; failure && tries < MAX_ATTEMPTS &&
                      g_error_matches(failure, UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE);
       tries++) {
    if (!cut_down(&attempt, failure) || attempt.has_lost_scan || (attempt.needed && !missing->len))
      break;
    g_clear_error(&failure);
    program = program_compile(copy, &failure);
  }
  bool is_good = !first || is_good_enough(&attempt, program);
  if (is_good)
    *salvage = (Salvage){g_steal_pointer(&program), g_steal_pointer(&copy->source),
                         g_steal_pointer(&copy->include_directories),
                         first ? g_strdup(g_strchomp(notes->str)) : NULL};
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
}
