/* Joins the host's incidents with the kernels' findings: folds consequences into their causes, adds
 * what only the host knows, and says where CUDA would report each. */
#include "host/cudart/session.h"

#include <inttypes.h>

typedef struct Item {
  Finding finding;
  const Trail *trail;
  const Incident *incident; /* NULL for a kernel's finding */
  struct Item *cause;       /* nullable */
  int32_t index;            /* in the finished trace */
} Item;

typedef struct {
  Session *session;
  Trace *trace;
  Item *items; /* the kernels' findings in their old order, then the incidents */
  unsigned count;
} Merge;

static const LaunchNote *note_of(const Merge *merge, const Finding *finding)
{
  return finding->launch == NONE ? NULL : merge->session->launches->pdata[finding->launch];
}

static const HostCall *row_at(const Merge *merge, int32_t index)
{
  return &g_array_index(merge->session->timeline, HostCall, index);
}

static Item *item_of(const Merge *merge, const Incident *incident)
{
  for (unsigned i = 0; incident && i < merge->count; i++)
    if (merge->items[i].incident == incident)
      return &merge->items[i];
  return NULL;
}

/* The argument that a kernel's finding is about, or NULL. */
static const PointerArgument *argument_of(const Merge *merge, const Finding *finding)
{
  const LaunchNote *note = note_of(merge, finding);
  for (unsigned i = 0; note && i < note->pointers->len; i++) {
    const PointerArgument *pointer = &g_array_index(note->pointers, PointerArgument, i);
    if (g_strcmp0(pointer->parameter->name, finding->array) == 0)
      return pointer;
  }
  return NULL;
}

/* The first error among `kinds` that is known by the time of the item. */
static Item *earlier_error(const Merge *merge, const Item *item, uint32_t kinds)
{
  for (Item *other = merge->items; other < merge->items + merge->count; other++)
    if (kinds >> other->finding.kind & 1 && other->finding.severity == SEVERITY_ERROR &&
        !other->cause && other->trail->happened < item->trail->happened)
      return other;
  return NULL;
}

static Item *find_cause(const Merge *merge, const Item *item)
{
  const Finding *finding = &item->finding;
  const PointerArgument *argument = argument_of(merge, finding);
  const Incident *spoiler = argument && argument->buffer ? argument->buffer->spoiler : NULL;
  switch (finding->kind) {
  case FINDING_NULL_POINTER:
    return earlier_error(merge, item, 1 << FINDING_ALLOCATION_FAILED);
  case FINDING_UNINITIALIZED_READ:
    if (spoiler && spoiler->trail.happened < item->trail->happened)
      return item_of(merge, spoiler);
    return argument ? earlier_error(merge, item, 1 << FINDING_INVALID_LAUNCH) : NULL;
  case FINDING_ASSERT: /* the host giving up over what it was told */
    return item->incident ? earlier_error(merge, item, UINT32_MAX) : NULL;
  default:
    return NULL;
  }
}

static void append(Trace *trace, const char **text, const char *more)
{
  *text = *text ? trace_printf(trace, "%s %s", *text, more) : more;
}

/* Whoever meets this suspects the launch first, so say if its size would have been right. */
static void clear_the_grid(const Merge *merge, Item *allocation, const Item *access)
{
  const Session *session = merge->session;
  const PointerArgument *argument = argument_of(merge, &access->finding);
  const Launch *launch = trace_launch(merge->trace, access->finding.launch);
  int64_t blocks = dim3_volume(launch->grid);
  int64_t size = dim3_volume(launch->block);
  append(
      merge->trace, &allocation->finding.cause,
      trace_printf(merge->trace,
                   "%s then follows the null pointer on line %u, and stops after %s of %s blocks.",
                   launch->kernel, access->finding.lines[0],
                   session_number(session, launch->blocks_run), session_number(session, blocks)));
  int64_t bytes = row_at(merge, allocation->trail->happened)->bytes_asked;
  int64_t elements = argument ? bytes / type_size(argument->parameter->type) : 0;
  int64_t needed = (elements / size) + (elements % size != 0);
  if (!elements || blocks < needed || blocks == 1)
    return;
  append(merge->trace, &allocation->finding.cause,
         trace_printf(merge->trace,
                      "The launch %s is fine: %s elements need %s blocks, which leaves %s blocks "
                      "and %s threads spare.",
                      row_at(merge, access->trail->happened)->text,
                      session_number(session, elements), session_number(session, needed),
                      session_number(session, blocks - needed),
                      session_number(session, (blocks * size) - elements)));
}

static void fold(const Merge *merge, Item *item)
{
  Item *cause = item->cause = find_cause(merge, item);
  if (!cause)
    return;
  cause->finding.consequences |= 1U << item->finding.kind | item->finding.consequences;
  cause->finding.consequences &= ~(1U << cause->finding.kind);
  if (item->finding.kind == FINDING_NULL_POINTER && !item->incident)
    clear_the_grid(merge, cause, item);
}

static void add_host_knowledge(const Merge *merge, Item *item)
{
  Trace *trace = merge->trace;
  Finding *finding = &item->finding;
  const PointerArgument *argument = argument_of(merge, finding);
  const Buffer *buffer = argument ? argument->buffer : NULL;
  uint32_t line = row_at(merge, item->trail->happened)->line;
  const char *variable = note_of(merge, finding)->host_variable;
  const char *more = NULL;
  if (finding->kind == FINDING_HOST_POINTER && argument) {
    finding_add_line(finding, line);
    more = trace_printf(trace, "Line %u passes it the address of %s%s.", line,
                        variable ? "the host's " : "host memory", variable ? variable : "");
  } else if (finding->kind == FINDING_NULL_POINTER && argument && !argument->value) {
    finding_add_line(finding, line);
    more = trace_printf(trace, "Line %u passes a null pointer for it.", line);
  } else if (!buffer || buffer->is_provided || !buffer->line) {
    return;
  } else if (finding->kind == FINDING_USE_AFTER_FREE) {
    finding_add_line(finding, line);
    more = trace_printf(trace, "Line %u frees %s, and line %u passes it all the same.",
                        buffer->freed_line, buffer->name, line);
  } else if (finding->kind == FINDING_OUT_OF_BOUNDS && finding->index_max > 0) {
    more = trace_printf(trace, "Line %u allocates %s bytes for %s.", buffer->line,
                        session_number(merge->session, buffer->size), buffer->name);
  } else if (finding->kind == FINDING_UNINITIALIZED_READ && buffer->filled.size &&
             buffer->filled.size < buffer->size) {
    more = trace_printf(trace, "The copy on line %u fills only %s of its %s bytes.",
                        buffer->filled_line, session_number(merge->session, buffer->filled.size),
                        session_number(merge->session, buffer->size));
  }
  if (more)
    append(trace, &finding->cause, more);
}

/* Whether CUDA has an error for a kernel's finding, or for one of its consequences. */
static bool reaches_cuda(const Merge *merge, const Item *item)
{
  const Finding *finding = &item->finding;
  FindingKind fatal = merge->session->fatal_kind;
  if (finding->kind == FINDING_INVALID_LAUNCH)
    return true;
  return item->trail == merge->session->pending.trail &&
         (finding->kind == fatal || finding->consequences >> fatal & 1);
}

/* A check that follows a launch gets the blame for what went wrong before it. */
static const char *say_bystander(const Merge *merge, const Trail *trail)
{
  for (int32_t i = trail->checked; i > trail->returned; i--) {
    const HostCall *row = row_at(merge, i);
    if (row->launch != NONE)
      return trace_printf(merge->trace, ", which seems to blame the kernel on line %u%s", row->line,
                          trace_launch(merge->trace, row->launch)->accesses
                              ? ""
                              : "; that kernel touched no memory");
  }
  return "";
}

static const char *say_return(const Merge *merge, const Trail *trail, const char *place)
{
  const HostCall *row = row_at(merge, trail->returned);
  const char *text =
      trace_printf(merge->trace, "%s %s returns \"%s\"%s", row->name, place, row->returned,
                   trail->is_ignored ? ", and the program ignores that." : ".");
  if (trail->is_ignored && trail->checked > trail->returned)
    append(merge->trace, &text,
           trace_printf(merge->trace, "It comes out at the check on line %u%s.",
                        row_at(merge, trail->checked)->line, say_bystander(merge, trail)));
  return text;
}

static const char *say_where_reported(const Merge *merge, const Trail *trail, CudaError code)
{
  if (trail->returned == NONE)
    return trace_printf(merge->trace,
                        "CUDA has \"%s\" for the launch, but the program never asks for it.",
                        cuda_error_words(code));
  const char *place =
      trace_printf(merge->trace, "on line %u", row_at(merge, trail->returned)->line);
  return trace_printf(merge->trace, "The launch itself says nothing: %s",
                      say_return(merge, trail, place));
}

/* Returns the trail that leads to CUDA's report, or NULL. */
static const Trail *say_surfaces(const Merge *merge, Item *item)
{
  const Trail *trail = item->trail;
  const char **surfaces = &item->finding.surfaces;
  if (item->incident && trail->returned != NONE) {
    *surfaces = say_return(merge, trail, "here");
    return trail;
  }
  if (!item->incident && reaches_cuda(merge, item)) {
    bool is_refused = item->finding.kind == FINDING_INVALID_LAUNCH;
    *surfaces = say_where_reported(merge, trail,
                                   is_refused ? (CudaError)row_at(merge, trail->happened)->code
                                              : merge->session->pending.code);
    return trail;
  }
  const Finding *finding = &item->finding;
  bool is_about_cuda =
      item->incident ? finding->kind == FINDING_BAD_COPY : finding->kind != FINDING_WRONG_RESULT;
  if (is_about_cuda && finding->severity == SEVERITY_ERROR)
    *surfaces = "No CUDA call reports it: a GPU may stay silent.";
  return NULL;
}

static int compare_items(const void *a_pointer, const void *b_pointer)
{
  const Item *a = *(Item *const *)a_pointer;
  const Item *b = *(Item *const *)b_pointer;
  if (a->finding.severity != b->finding.severity)
    return (int)b->finding.severity - (int)a->finding.severity;
  /* A wrong result is the last thing to be known, whichever launch it goes back to. */
  int late = (a->finding.kind == FINDING_WRONG_RESULT) - (b->finding.kind == FINDING_WRONG_RESULT);
  return late ? late : a->trail->happened - b->trail->happened;
}

static void link_row(Trace *trace, int32_t row, size_t field, int32_t finding)
{
  int32_t *link =
      row == NONE ? NULL : G_STRUCT_MEMBER_P(&g_array_index(trace->calls, HostCall, row), field);
  if (link && *link == NONE)
    *link = finding;
}

static void write_findings(const Merge *merge)
{
  Trace *trace = merge->trace;
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  for (Item *item = merge->items; item < merge->items + merge->count; item++) {
    const Trail *reported = item->cause ? say_surfaces(merge, item) : NULL;
    if (reported)
      append(trace, &item->cause->finding.surfaces, item->finding.surfaces);
    if (!item->cause)
      g_ptr_array_add(kept, item);
  }
  g_ptr_array_sort(kept, compare_items);
  g_array_set_size(trace->findings, 0);
  for (unsigned i = 0; i < kept->len; i++) {
    Item *item = kept->pdata[i];
    const char *later = item->finding.surfaces;
    say_surfaces(merge, item);
    if (later && later != item->finding.surfaces)
      append(trace, &item->finding.surfaces, later);
    item->index = (int32_t)i;
    g_array_append_val(trace->findings, item->finding);
  }
}

static int32_t final_index(const Item *item)
{
  return item->cause ? final_index(item->cause) : item->index;
}

static void link_timeline(const Merge *merge)
{
  Trace *trace = merge->trace;
  const GArray *timeline = merge->session->timeline;
  g_array_append_vals(trace->calls, timeline->data, timeline->len);
  for (const Item *item = merge->items; item < merge->items + merge->count; item++) {
    link_row(trace, item->trail->happened, offsetof(HostCall, finding), final_index(item));
    if (item->incident || reaches_cuda(merge, item))
      link_row(trace, item->trail->returned, offsetof(HostCall, reports), final_index(item));
  }
  for (unsigned i = 0; i < trace->marks->len; i++) {
    Mark *mark = &g_array_index(trace->marks, Mark, i);
    const Item *item = &merge->items[mark->finding];
    mark->finding = final_index(item);
    if (item->cause)
      g_array_remove_index(trace->marks, i--);
  }
}

void merge_into_trace(Session *session)
{
  Trace *trace = session->trace;
  unsigned of_kernels = trace->findings->len;
  g_autofree Item *items = g_new0(Item, of_kernels + session->incidents->len + 1);
  Merge merge = {session, trace, items, of_kernels + session->incidents->len};
  for (unsigned i = 0; i < of_kernels; i++) {
    const Finding *finding = trace_finding(trace, i);
    const LaunchNote *note = session->launches->pdata[MAX(finding->launch, 0)];
    items[i] = (Item){.finding = *finding, .trail = &note->trail};
  }
  for (unsigned i = of_kernels; i < merge.count; i++) {
    const Incident *incident = session->incidents->pdata[i - of_kernels];
    items[i] = (Item){incident->finding, &incident->trail, .incident = incident};
  }
  for (Item *item = items; item < items + merge.count; item++) {
    fold(&merge, item);
    if (item->finding.launch != NONE)
      add_host_knowledge(&merge, item);
  }
  write_findings(&merge);
  link_timeline(&merge);
}
