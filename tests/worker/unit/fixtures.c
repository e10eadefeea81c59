/* Reads the short forms of entries. */
#include "fixtures.h"

#include <string.h>

/* Keeps the pointer reachable, so that the leak checker lets it be. */
static void *keep(void *pointer)
{
  static GSList *kept;
  kept = g_slist_prepend(kept, pointer);
  return pointer;
}

GStrv fixture_words(const char *text)
{
  return text ? keep(g_strsplit(text, " ", -1)) : NULL;
}

static Parameter read_parameter(char *word)
{
  char *use = word + strcspn(word, ":");
  Parameter parameter = {.name = word + strspn(word, "*?.!{_"),
                         .size = strchr("!_", *word) ? 1 : 4,
                         .type = *word == '.' ? TYPE_F32 : TYPE_I32,
                         .is_pointer = *word == '*',
                         .is_handle = *word == '?',
                         .is_struct = *word == '{' || *word == '_',
                         .is_read = strchr(use, 'r'),
                         .is_written = strchr(use, 'w'),
                         .is_const = strchr(use, 'c')};
  *use = '\0';
  return parameter;
}

const Candidate *fixture_entry(const char *form)
{
  GStrv words = keep(g_strsplit_set(form, " ()", -1));
  Candidate *entry = keep(g_new0(Candidate, 1));
  entry->is_unsupported = g_str_equal(*words, "unsupported");
  entry->is_outermost = g_str_equal(*words, "outer");
  entry->reads_arguments = g_str_equal(*words, "main-argv");
  entry->kind =
      entry->is_unsupported || g_str_equal(*words, "kernel") ? ENTRY_KERNEL : ENTRY_FUNCTION;
  entry->kind = g_str_has_prefix(*words, "main") ? ENTRY_MAIN : entry->kind;
  entry->name = entry->kind == ENTRY_MAIN ? "main" : g_strdelimit(words[1], "~", ' ');
  entry->host = entry->kind == ENTRY_KERNEL ? NULL : keep(g_new0(HostEntry, 1));
  if (!strchr(form, '('))
    return entry;
  GArray *parameters = keep(g_array_new(FALSE, FALSE, sizeof(Parameter)));
  for (GStrv word = words + 2; **word; word++) {
    Parameter parameter = read_parameter(*word);
    g_array_append_val(parameters, parameter);
  }
  entry->parameters = parameters;
  return entry;
}

GArray *fixture_entries(const char *forms)
{
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Candidate));
  g_auto(GStrv) each = g_strsplit(forms, "; ", -1);
  for (GStrv form = each; *form; form++)
    g_array_append_vals(entries, fixture_entry(*form), 1);
  return entries;
}

Trace *fixture_trace(int64_t blocks, Result result)
{
  Trace *trace = trace_new();
  trace->run.n = trace->run.padded_n = trace->verdict.output_length = 8;
  trace->verdict.result = result;
  if (blocks != NONE)
    g_array_append_vals(trace->launches, &(Launch){.blocks_run = blocks}, 1);
  return trace;
}

Finding *fixture_error(Trace *trace, FindingKind kind)
{
  Finding finding = {
      .kind = kind, .severity = SEVERITY_ERROR, .launch = trace->launches->len ? 0 : NONE};
  g_array_append_val(trace->findings, finding);
  return &g_array_index(trace->findings, Finding, trace->findings->len - 1);
}

Finding *fixture_overrun(Trace *trace, int64_t first, int64_t last)
{
  Finding *finding = fixture_error(trace, FINDING_OUT_OF_BOUNDS);
  finding->index_min = first;
  finding->index_max = last;
  finding->count = last - first + 1;
  return finding;
}
