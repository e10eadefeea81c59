/* Folds a whole run until it fits: first the other launches, and last what is nearest to the step.
 */
#include "picture/geometry.h"

static bool has_step(const Layout *layout, const Fold *fold, int step)
{
  return step >= diagram_row(layout->diagram, fold->rows.first)->step &&
         step <= diagram_row(layout->diagram, slice_end(fold->rows) - 1)->step;
}

static void hide_orphaned_edges(Layout *layout)
{
  for (guint i = 0; i < layout->diagram->rows->len; i++) {
    const GArray *edges = diagram_row(layout->diagram, i)->edges;
    RowBox *box = &layout->rows[i];
    box->hides_edges = box->is_hidden || (box->fold && box->fold->kind == FOLD_STEPS);
    for (guint k = 0; !box->hides_edges && k < edges->len; k++) {
      const Edge *edge = &g_array_index(edges, Edge, k);
      box->hides_edges = layout->rows[edge->from_row].is_hidden && !edge->is_link;
    }
  }
}

/* The first row with a fault stays, and so does the result. A line stays or goes whole. */
static void apply(Layout *layout, const Fold *fold)
{
  const Diagram *diagram = layout->diagram;
  bool shows_fault = false;
  for (int32_t row = (int32_t)fold->rows.first; row < (int32_t)slice_end(fold->rows); row++) {
    layout->rows[row].is_hidden = true;
    layout->rows[row].fold = fold;
  }
  for (int32_t row = (int32_t)fold->rows.first; row < (int32_t)slice_end(fold->rows); row++) {
    bool is_first_fault = !shows_fault && heights_has_fault(layout, row);
    shows_fault |= is_first_fault;
    bool stays =
        is_first_fault || row == fold->before || row == fold->after || row == diagram->judged_row;
    for (int32_t i = row_line(diagram, row);
         stays && i < (int32_t)slice_end(fold->rows) && row_line(diagram, i) <= row; i++)
      layout->rows[i].is_hidden = false;
  }
  if (fold->kind == FOLD_LAUNCH || fold->kind == FOLD_CLOSED)
    layout->sections[fold->section].fold = fold;
}

/* The higher, the sooner it folds; 0 for never. A scan of totals is the least missed, and a
 * look-back the most. */
static int rank(const Layout *layout, const Fold *fold, LayoutOptions options)
{
  enum { STAGE = 1 << 24 };
  const Fold *applied = layout->sections[fold->section].fold;
  if (has_step(layout, fold, options.step) || (options.opened >> fold->section & 1) ||
      layout->rows[fold->rows.first].fold == fold ||
      (applied && (fold->kind != FOLD_CLOSED || applied == fold)))
    return 0;
  int distance =
      MIN(ABS(diagram_row(layout->diagram, fold->rows.first)->step - options.step), STAGE - 1);
  bool is_minor = story_section(layout->story, fold->section)->parts.count < (guint)layout->slots;
  if (fold->kind == FOLD_LAUNCH)
    return fold->rows.count <= 2 ? 0 : ((is_minor ? 7 : 5) * STAGE) + distance;
  if (fold->kind == FOLD_STORE)
    return (6 * STAGE) + distance;
  const Row *first = diagram_row(layout->diagram, fold->rows.first);
  if (fold->kind == FOLD_CLOSED)
    return ((first->step > options.step ? 4 : 2) * STAGE) + distance;
  return ((row_is_sparse(layout->diagram, first) ? 1 : 3) * STAGE) + distance;
}

void folds_choose(Layout *layout, LayoutOptions options, double height)
{
  const GArray *folds = layout->diagram->folds;
  for (guint i = 0; i < folds->len; i++) {
    const Fold *fold = &g_array_index(folds, Fold, i);
    if ((options.folded >> fold->section & 1) &&
        fold->kind == (fold->rows.count > 2 ? FOLD_LAUNCH : FOLD_CLOSED))
      apply(layout, fold);
  }
  for (hide_orphaned_edges(layout); heights_place_rows(layout, 0) > height;
       hide_orphaned_edges(layout)) {
    const Fold *best = NULL;
    int most = 0;
    for (guint i = 0; i < folds->len; i++) {
      int own = rank(layout, &g_array_index(folds, Fold, i), options);
      best = own > most ? &g_array_index(folds, Fold, i) : best;
      most = MAX(most, own);
    }
    if (!best)
      return;
    apply(layout, best);
  }
}

bool layout_is_folded(const Layout *layout, int32_t section)
{
  return layout->sections[section].fold != NULL;
}
