/* Tries other padding, grids, blocks and shared sizes, changing as few of them as it can. */
#include "advice/search.h"

#include "setup/expression.h"
#include "setup/gpu-model.h"

#include <inttypes.h>
#include <string.h>

typedef enum { KNOB_PAD, KNOB_GRID, KNOB_BLOCK, KNOB_SHARED, KNOB_COUNT } Knob;

/* Which expression each knob is set to. Choice 0 is what the user's run had. */
typedef struct {
  unsigned of[KNOB_COUNT];
} Choice;

/* What a choice comes to. */
typedef struct {
  int64_t n;
  Dim3 grid, block;
  int64_t shared_bytes;
} Shape;

typedef struct {
  Search *search;
  const GpuModel *model;
  GPtrArray *expressions[KNOB_COUNT];
  GArray *tried; /* Shape */
  Suggestion *best;
} Launches;

G_GNUC_PRINTF(3, 4) static void offer(Launches *launches, Knob knob, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(launches->expressions[knob], g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

static void offer_shared_sizes(Launches *launches, const Trace *trace)
{
  const char *type = type_name(trace->verdict.output_type);
  offer(launches, KNOB_SHARED, "n * sizeof(%s)", type);
  offer(launches, KNOB_SHARED, "2 * n * sizeof(%s)", type);
  for (unsigned i = 0; i < trace->findings->len; i++) {
    const Finding *finding = trace_finding(trace, i);
    if (finding->kind == FINDING_OUT_OF_BOUNDS && finding->has_indices && finding->index_min >= 0 &&
        finding->index_max < launches->model->max_shared_bytes)
      offer(launches, KNOB_SHARED, "%" PRId64 " * sizeof(%s)", finding->index_max + 1, type);
  }
}

static void offer_expressions(Launches *launches, const Trace *trace, const Launch *launch)
{
  const Setup *setup = launches->search->setup;
  offer(launches, KNOB_PAD, "%s", setup->entry.pad ? setup->entry.pad : "n");
  offer(launches, KNOB_GRID, "%s", trace->run.grid);
  offer(launches, KNOB_BLOCK, "%s", trace->run.block);
  offer(launches, KNOB_SHARED, "%s", trace->run.shared);

  offer(launches, KNOB_PAD, "%s", setup->data.n < 2 ? "max(pow2(n), 2)" : "pow2(n)");
  offer(launches, KNOB_GRID, "1");
  offer(launches, KNOB_BLOCK, "n / 2");
  offer(launches, KNOB_BLOCK, "n");
  offer(launches, KNOB_BLOCK, "(n + 1) / 2");
  offer_shared_sizes(launches, trace);

  /* Tiles of one or two elements a thread, when the block's size doesn't follow n. */
  int64_t threads = dim3_volume(launch->block);
  if (launch->refused || strchr(trace->run.block, 'n'))
    return;
  for (int64_t tile = threads; tile <= 2 * threads; tile += threads) {
    offer(launches, KNOB_GRID, "(n + %" PRId64 ") / %" PRId64, tile - 1, tile);
    offer(launches, KNOB_PAD, "(n + %" PRId64 ") / %" PRId64 " * %" PRId64, tile - 1, tile, tile);
  }
}

static const char *chosen(const Launches *launches, Choice choice, Knob knob)
{
  return launches->expressions[knob]->pdata[choice.of[knob]];
}

static bool evaluate(const Launches *launches, Choice choice, Shape *shape)
{
  return expression_evaluate(chosen(launches, choice, KNOB_PAD), launches->search->setup->data.n,
                             &shape->n, NULL) &&
         expression_evaluate_dim3(chosen(launches, choice, KNOB_GRID), shape->n, &shape->grid,
                                  NULL) &&
         expression_evaluate_dim3(chosen(launches, choice, KNOB_BLOCK), shape->n, &shape->block,
                                  NULL) &&
         expression_evaluate(chosen(launches, choice, KNOB_SHARED), shape->n, &shape->shared_bytes,
                             NULL);
}

/* A shape is worth one run, if the GPU would take it. */
static bool claim(Launches *launches, const Shape *shape)
{
  for (unsigned i = 0; i < launches->tried->len; i++)
    if (memcmp(&g_array_index(launches->tried, Shape, i), shape, sizeof *shape) == 0)
      return false;
  g_array_append_vals(launches->tried, shape, 1);
  g_autofree char *reason = NULL;
  return gpu_model_refuses(launches->model, shape->grid, shape->block, shape->shared_bytes,
                           &reason) == FIELD_NONE;
}

static char *describe(const Launches *launches, Choice choice, const Shape *shape)
{
  static const char *const names[KNOB_COUNT] = {NULL, "grid", "block", "shared"};
  GString *label = g_string_new(NULL);
  if (choice.of[KNOB_PAD])
    g_string_printf(label, "Pad to %" PRId64 " with zeros", shape->n);
  const char *joint = label->len ? ", and set " : "Set ";
  for (Knob knob = KNOB_GRID; knob < KNOB_COUNT; knob++)
    if (choice.of[knob]) {
      g_string_append_printf(label, "%s%s to %s", joint, names[knob],
                             chosen(launches, choice, knob));
      joint = " and ";
    }
  if (choice.of[KNOB_SHARED])
    g_string_append_printf(label, " = %" PRId64 " bytes", shape->shared_bytes);
  return g_string_free(label, FALSE);
}

static void try_choice(Launches *launches, Choice choice)
{
  Shape shape;
  if (!evaluate(launches, choice, &shape) || !claim(launches, &shape))
    return;
  g_autoptr(Setup) candidate = setup_copy(launches->search->setup);
  char **fields[] = {&candidate->entry.pad, &candidate->launch.grid, &candidate->launch.block,
                     &candidate->launch.shared};
  for (Knob knob = 0; knob < KNOB_COUNT; knob++)
    if (knob != KNOB_PAD || choice.of[knob])
      setup_set(fields[knob], chosen(launches, choice, knob));

  Change change = {.may_do_less = choice.of[KNOB_GRID] || choice.of[KNOB_BLOCK]};
  g_autoptr(Suggestion) fix = search_try_fix(launches->search, candidate, change);
  if (!fix || (launches->best && launches->best->remaining <= fix->remaining))
    return;
  fix->label = describe(launches, choice, &shape);
  g_clear_pointer(&launches->best, suggestion_free);
  launches->best = g_steal_pointer(&fix);
}

/* Counts like an odometer, with the shared size turning fastest. False after the last. */
static bool advance(const Launches *launches, Choice *choice)
{
  for (int knob = KNOB_COUNT - 1; knob >= 0; knob--) {
    if (++choice->of[knob] < launches->expressions[knob]->len)
      return true;
    choice->of[knob] = 0;
  }
  return false;
}

static int count_changes(Choice choice)
{
  int changes = 0;
  for (Knob knob = 0; knob < KNOB_COUNT; knob++)
    changes += choice.of[knob] != 0;
  return changes;
}

static bool is_done(const Launches *launches)
{
  return launches->search->runs_left <= 0 || (launches->best && launches->best->remaining == 0);
}

void search_launches(Search *search)
{
  Launches launches = {.search = search,
                       .model = gpu_model_find(search->setup->hardware.gpu_model, NULL)};
  if (!launches.model || search->trace->launches->len != 1)
    return;
  launches.tried = g_array_new(FALSE, FALSE, sizeof(Shape));
  for (Knob knob = 0; knob < KNOB_COUNT; knob++)
    launches.expressions[knob] = g_ptr_array_new_with_free_func(g_free);
  offer_expressions(&launches, search->trace, trace_launch(search->trace, 0));

  Shape original;
  if (evaluate(&launches, (Choice){0}, &original))
    claim(&launches, &original);
  for (int changes = 1; changes <= KNOB_COUNT; changes++)
    for (Choice choice = {0}; !is_done(&launches) && advance(&launches, &choice);)
      if (count_changes(choice) == changes)
        try_choice(&launches, choice);

  if (launches.best)
    g_ptr_array_add(search->suggestions, launches.best);
  for (Knob knob = 0; knob < KNOB_COUNT; knob++)
    g_ptr_array_unref(launches.expressions[knob]);
  g_array_unref(launches.tried);
}
