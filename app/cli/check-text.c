/* Reports a run as a compiler would: a line for each finding, then its notes. */
#include "check-report.h"

#include "cli.h"
#include "story/run-words.h"

#include <inttypes.h>
#include <stdio.h>

enum { OUTPUTS_SHOWN = 16, LAUNCHES_SHOWN = 16 };

static char *fix_text(const Suggestion *fix)
{
  g_autofree char *outcome = suggestion_outcome(fix);
  return g_strdup_printf("%s. %s", fix->label, outcome);
}

char *describe_fix(const GPtrArray *suggestions, unsigned finding)
{
  for (unsigned i = 0; suggestions && i < suggestions->len; i++)
    if (suggestion_removes(suggestions->pdata[i], finding))
      return fix_text(suggestions->pdata[i]);
  return NULL;
}

static void append_count(GString *text, const Trace *trace, Severity severity, const char *noun)
{
  uint32_t kinds = 0;
  for (unsigned i = 0; i < trace->findings->len; i++)
    if (trace_finding(trace, i)->severity == severity)
      kinds |= 1U << trace_finding(trace, i)->kind;
  unsigned count = trace_count_findings(trace, severity);
  g_autofree char *names = cli_name_kinds(kinds);
  if (count)
    g_string_append_printf(text, "%s%u %s%s (%s)", text->len ? ", " : "", count, noun,
                           count == 1 ? "" : "s", names);
}

char *describe_outcome(const Trace *trace)
{
  GString *text = g_string_new(NULL);
  append_count(text, trace, SEVERITY_ERROR, "error");
  append_count(text, trace, SEVERITY_WARNING, "warning");
  g_string_append_printf(text, "%s; the result is %s", text->len ? "" : "no findings",
                         result_name(trace->verdict.result));
  return g_string_free(text, FALSE);
}

static void print_note(const char *label, const char *text)
{
  if (text && *text)
    cli_print("  %s%s\n", label, text);
}

static void print_finding(const Finding *finding)
{
  cli_print("%s", finding->file);
  if (finding->line_count)
    cli_print(":%u", finding->lines[0]);
  cli_print(": %s: %s [%s]\n", finding->severity == SEVERITY_ERROR ? "error" : "warning",
            finding->title, finding_kind_name(finding->kind));
  print_note("", finding->where);
  print_note("", finding->detail);
  print_note("", finding->formula);
  print_note("", finding->cause);
  print_note("", finding->surfaces);
  g_autofree char *consequences = cli_name_kinds(finding->consequences);
  print_note("leads to: ", consequences);
}

static void print_size(Dim3 size)
{
  if (size.y == 1 && size.z == 1)
    cli_print("%" PRId64 ", ", size.x);
  else
    cli_print("(%" PRId64 ", %" PRId64 ", %" PRId64 "), ", size.x, size.y, size.z);
}

static void print_launch(const Launch *launch)
{
  cli_print("  launch: %s<<<", launch->kernel);
  print_size(launch->grid);
  print_size(launch->block);
  cli_print("%" PRId64 ">>>, ", launch->shared_bytes);
  if (launch->refused)
    puts("refused");
  else
    cli_print("%u %s, %" PRId64 " %s, %" PRId64 " %s\n", launch->passes,
              launch->passes == 1 ? "pass" : "passes", launch->accesses,
              launch->accesses == 1 ? "access" : "accesses", launch->additions,
              launch->additions == 1 ? "addition" : "additions");
}

static void print_output(const Trace *trace)
{
  unsigned shown = MIN(trace->outputs->len, OUTPUTS_SHOWN);
  for (unsigned i = 0; i < shown; i++) {
    const Cell *cell = &trace_output(trace, i)->cell;
    g_autofree char *value = value_format(trace->verdict.output_type, cell->value);
    bool unwritten = summary_kind(cell->summary) == SUMMARY_UNWRITTEN;
    cli_print("%s%s", i ? ", " : "  output: ", unwritten ? "?" : value);
  }
  if (shown)
    puts(trace->verdict.output_length > shown ? ", …" : "");
}

static void print_summary(const Trace *trace)
{
  const Run *run = &trace->run;
  g_autofree char *outcome = describe_outcome(trace);
  cli_print("%s", run->file);
  if (run->n || !run->n_is_fixed)
    cli_print(": n = %" PRId64, run->n);
  if (run->padded_n > run->n)
    cli_print(", padded to %" PRId64, run->padded_n);
  cli_print(": %s\n", outcome);
  for (unsigned i = 0; i < MIN(trace->launches->len, LAUNCHES_SHOWN); i++)
    print_launch(trace_launch(trace, i));
  if (trace->launches->len > LAUNCHES_SHOWN)
    cli_print("  and %u more launches\n", trace->launches->len - LAUNCHES_SHOWN);
  if (run->entry_kind == ENTRY_FUNCTION)
    print_note("entry: ", run->entry);
  if (trace->exit.code)
    cli_print("  exit code: %d\n", trace->exit.code);
  g_autofree char *arguments = run_describe_arguments(trace);
  print_note("arguments: ", arguments);
  print_note("device: ", run->device_name);
  print_output(trace);
  if (trace->verdict.result != RESULT_UNCHECKED)
    cli_print("  expected: an %s scan%s\n", expect_name(trace->verdict.expect),
              trace->verdict.expect_guessed ? " (a guess; --expect sets it)" : "");
  print_note("", trace->verdict.sentence);
  g_auto(GStrv) notes = run_describe_notes(trace);
  for (GStrv note = notes; *note; note++)
    print_note("note: ", *note);
}

static void print_printed(const Trace *trace)
{
  if (!trace->printed->len)
    return;
  /* The bar keeps a program's own lines from passing for the report. */
  g_autofree char *text = g_strndup(trace->printed->data, trace->printed->len);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (GStrv line = lines; *line && (line[1] || **line); line++)
    cli_print("| %s\n", *line);
}

static void print_as_written(const Trace *trace)
{
  cli_print("As written, on %s:\n", trace->run.device_name);
  print_printed(trace);
  print_note("", trace->exit.cuda_said);
  print_output(trace);
  if (trace->run.entry_kind == ENTRY_MAIN && trace->exit.ending == ENDING_EXITED)
    cli_print("  exit code: %d\n", trace->exit.code);
}

void print_text_report(const Trace *trace, const GPtrArray *suggestions, const Trace *as_written)
{
  print_printed(trace);
  for (unsigned i = 0; i < trace->findings->len; i++) {
    g_autofree char *fix = describe_fix(suggestions, i);
    print_finding(trace_finding(trace, i));
    if (trace_finding(trace, i)->counterexample)
      cli_print("  counterexample: -n %" PRId64 " --input='%s' --expect %s\n", trace->run.n,
                trace_finding(trace, i)->counterexample, expect_name(trace->verdict.expect));
    print_note("fix: ", fix);
  }
  print_summary(trace);
  for (unsigned i = 0; suggestions && i < suggestions->len; i++) {
    const Suggestion *suggestion = suggestions->pdata[i];
    if (suggestion->kind == SUGGESTION_BREAK)
      cli_print("  %s, with --expect %s.\n", suggestion->label,
                expect_name(suggestion->setup->data.expect));
    else if (suggestion->kind == SUGGESTION_COMPARE || suggestion->kind == SUGGESTION_SHRINK)
      cli_print("  %s, which %s.\n", suggestion->label,
                suggestion->kind == SUGGESTION_COMPARE ? "works" : "fails in the same way");
  }
  if (as_written)
    print_as_written(as_written);
}
