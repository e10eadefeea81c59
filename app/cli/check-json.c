/* Reports a run as one JSON object. Fields may be added to it, but never changed. */
#include "check-report.h"

#include "json.h"
#include "story/run-words.h"

enum { OUTPUTS_REPORTED = 4096 };

static void set_number(JsonObject *object, const char *name, bool applies, int64_t number)
{
  if (applies)
    json_object_set_int_member(object, name, number);
  else
    json_object_set_null_member(object, name);
}

static JsonArray *size_to_json(Dim3 size)
{
  JsonArray *array = json_array_new();
  json_array_add_int_element(array, size.x);
  json_array_add_int_element(array, size.y);
  json_array_add_int_element(array, size.z);
  return array;
}

static JsonObject *launch_to_json(const Launch *launch)
{
  JsonObject *object = json_object_new();
  report_set_text(object, "kernel", launch->kernel);
  json_object_set_array_member(object, "grid", size_to_json(launch->grid));
  json_object_set_array_member(object, "block", size_to_json(launch->block));
  json_object_set_int_member(object, "shared_bytes", launch->shared_bytes);
  json_object_set_int_member(object, "blocks_run", launch->blocks_run);
  json_object_set_int_member(object, "passes", launch->passes);
  json_object_set_int_member(object, "accesses", launch->accesses);
  json_object_set_int_member(object, "additions", launch->additions);
  return object;
}

static JsonObject *finding_to_json(const Finding *finding, int64_t n, const char *fix)
{
  JsonArray *lines = json_array_new();
  for (uint32_t i = 0; i < finding->line_count; i++)
    json_array_add_int_element(lines, finding->lines[i]);
  g_autofree char *message = finding_message(finding);

  JsonObject *object = json_object_new();
  report_set_text(object, "kind", finding_kind_name(finding->kind));
  report_set_text(object, "severity", finding->severity == SEVERITY_ERROR ? "error" : "warning");
  report_set_text(object, "file", finding->file);
  json_object_set_array_member(object, "lines", lines);
  set_number(object, "launch", finding->launch != NONE, finding->launch + 1);
  set_number(object, "pass", finding->pass > 0, finding->pass);
  report_set_text(object, "array", finding->array);
  set_number(object, "count", finding->count > 0, finding->count);
  set_number(object, "index_min", finding->has_indices, finding->index_min);
  set_number(object, "index_max", finding->has_indices, finding->index_max);
  report_set_text(object, "message", message);
  report_set_text(object, "fix", fix);
  json_object_set_array_member(object, "consequences", report_kinds(finding->consequences));
  json_object_set_null_member(object, "counterexample");
  if (finding->counterexample) {
    JsonObject *example = json_object_new();
    json_object_set_int_member(example, "n", n);
    report_set_text(example, "input", finding->counterexample);
    json_object_set_object_member(object, "counterexample", example);
  }
  return object;
}

static JsonObject *call_to_json(const HostCall *call)
{
  JsonObject *object = json_object_new();
  report_set_text(object, "name", call->name);
  report_set_text(object, "text", call->text);
  json_object_set_int_member(object, "line", call->line);
  set_number(object, "launch", call->launch != NONE, call->launch + 1);
  set_number(object, "code", call->kind != HOST_CALL_CRASH, call->code);
  set_number(object, "finding", call->finding != NONE, call->finding + 1);
  set_number(object, "reports", call->reports != NONE, call->reports + 1);
  set_number(object, "bytes_asked", call->room, call->bytes_asked);
  set_number(object, "bytes_available", call->room, call->bytes_available);
  return object;
}

static void add_what_came_out(JsonObject *report, const Trace *trace)
{
  const Run *run = &trace->run;
  JsonArray *output = json_array_new();
  for (unsigned i = 0; i < MIN(trace->outputs->len, OUTPUTS_REPORTED); i++)
    report_add_value(output, trace->verdict.output_type, trace_output(trace, i)->cell.value);
  g_autofree char *printed = g_strndup(trace->printed->data, trace->printed->len);
  json_object_set_array_member(report, "output", output);
  report_set_text(report, "stdout", printed ? printed : "");
  set_number(report, "exit_code", trace->exit.ending == ENDING_EXITED, trace->exit.code);
  report_set_text(report, "device_name", run->device_name);
}

static void add_particulars(JsonObject *report, const Trace *trace)
{
  const Run *run = &trace->run;
  report_set_text(report, "file", run->file);
  json_object_set_int_member(report, "n", run->n);
  report_set_text(report, "expect", expect_name(trace->verdict.expect));
  json_object_set_boolean_member(report, "expect_guessed", trace->verdict.expect_guessed);
  json_object_set_boolean_member(report, "proved", trace->verdict.proved);
  report_set_text(report, "verdict", trace->verdict.sentence);
  report_set_text(report, "entry", run->entry);
  JsonArray *notes = json_array_new();
  g_auto(GStrv) lines = run_describe_notes(trace);
  for (GStrv line = lines; *line; line++)
    json_array_add_string_element(notes, *line);
  json_object_set_array_member(report, "notes", notes);
  JsonArray *calls = json_array_new();
  for (unsigned i = 0; i < trace->calls->len; i++)
    json_array_add_object_element(calls, call_to_json(trace_call(trace, i)));
  json_object_set_array_member(report, "calls", calls);
}

void print_json_report(const Trace *trace, const GPtrArray *suggestions, const Trace *as_written)
{
  JsonArray *launches = json_array_new();
  for (unsigned i = 0; i < trace->launches->len; i++)
    json_array_add_object_element(launches, launch_to_json(trace_launch(trace, i)));
  JsonArray *findings = json_array_new();
  for (unsigned i = 0; i < trace->findings->len; i++) {
    g_autofree char *fix = describe_fix(suggestions, i);
    json_array_add_object_element(findings,
                                  finding_to_json(trace_finding(trace, i), trace->run.n, fix));
  }

  g_autoptr(JsonObject) report = report_new();
  report_set_text(report, "device", device_choice_name(trace->run.device));
  json_object_set_array_member(report, "launches", launches);
  add_what_came_out(report, trace);
  report_set_text(report, "result", result_name(trace->verdict.result));
  json_object_set_array_member(report, "findings", findings);
  add_particulars(report, trace);
  json_object_set_null_member(report, "fails_at_n");
  for (unsigned i = 0; suggestions && i < suggestions->len; i++) {
    const Suggestion *suggestion = suggestions->pdata[i];
    if (suggestion->kind == SUGGESTION_BREAK)
      json_object_set_int_member(report, "fails_at_n", suggestion->setup->data.n);
  }
  if (as_written) {
    JsonObject *real = json_object_new();
    report_set_text(real, "cuda_said", as_written->exit.cuda_said);
    add_what_came_out(real, as_written);
    json_object_set_object_member(report, "as_written", real);
  }
  report_print(report);
}
