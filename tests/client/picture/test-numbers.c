/* Every number that a picture draws is the trace's, for every example, in both views. */
#include "runs.h"

#include "picture/diagram.h"
#include "setup/example.h"

static int checked;

static void assert_drawn(const Diagram *diagram, int32_t row, int32_t column, const Event *event)
{
  Cell cell;
  ScalarType type = TYPE_I32;
  g_assert_true(row_cell(diagram, diagram_row(diagram, row), column, &cell, &type));
  g_assert_cmphex(cell.value, ==, event->value);
  checked++;
}

/* Straight from the events: the last write to the cell in the step. */
static const Event *find_store(const Story *story, int step, CellName cell)
{
  Slice events = story_events(story, step);
  for (uint32_t i = slice_end(events); i-- > events.first;) {
    const Event *event = trace_event(story->trace, i);
    if (event->kind == EVENT_STORE && event->index == cell.index && !event_is_bad(event) &&
        track_of(story, event->array, event->index) == track_of(story, cell.array, cell.index) &&
        (event->array == cell.array || array_is_global(story, cell.array)))
      return event;
  }
  g_assert_not_reached();
}

static void check_written_cells(const Diagram *diagram, int32_t index)
{
  const Row *row = diagram_row(diagram, index);
  for (guint i = 0; i < row->touches->len; i++) {
    const Touch *touch = &g_array_index(row->touches, Touch, i);
    CellName cell;
    if ((touch->flags & TOUCH_WRITTEN) &&
        track_cell(diagram_track(diagram, row->track), touch->column, &cell) && cell.array != NONE)
      assert_drawn(diagram, index, touch->column, find_store(diagram->story, row->step, cell));
  }
}

/* An edge starts at a cell that shows the value that it carries. */
static void check_edges(const Diagram *diagram, int32_t index)
{
  const Row *row = diagram_row(diagram, index);
  for (guint i = 0; i < row->edges->len; i++) {
    const Edge *edge = &g_array_index(row->edges, Edge, i);
    const Event *carried = trace_event(diagram->story->trace, edge->event);
    if (!edge->is_stub && !event_is_bad(carried) && edge->from_row != index)
      assert_drawn(diagram, edge->from_row, edge->from_column, carried);
  }
}

static void check_outputs(const Diagram *diagram)
{
  for (int32_t column = 0; column < diagram->column_count; column++) {
    const Output *output = diagram_judged_output(diagram, column);
    if (output)
      assert_drawn(diagram, diagram->judged_row, column, &(Event){.value = output->cell.value});
  }
}

static void check_run(RunSpec spec)
{
  g_test_message("%s, n = %d, block %d%s", spec.source, (int)spec.n, (int)spec.view_block,
                 spec.whole ? ", whole" : "");
  g_autoptr(Story) story = run_story(spec);
  const Diagram *diagram = diagram_of(story);
  bool races = false; /* then a thread may read what another wrote in the same step */
  for (guint i = 0; i < story->trace->findings->len; i++)
    races |= trace_finding(story->trace, i)->kind == FINDING_RACE;
  for (int32_t row = 0; row < (int32_t)diagram->rows->len; row++) {
    check_written_cells(diagram, row);
    if (!races)
      check_edges(diagram, row);
  }
  check_outputs(diagram);
}

static void test_examples(void)
{
  const int64_t sizes[] = {16, 32, 100};
  for (unsigned i = 0; example_at(i); i++) {
    const char *name = example_at(i)->name;
    check_run((RunSpec){name, .whole = true});
    for (size_t k = 0; !g_str_has_prefix(name, "bug-") && k < G_N_ELEMENTS(sizes); k++) {
      check_run((RunSpec){name, sizes[k], .whole = true});
      check_run((RunSpec){name, .n = sizes[k]});
    }
  }
  g_assert_cmpint(checked, >, 10000);
}

/* The blocks after it have counted on before the device is read back. */
static void test_atomic_among_blocks(void)
{
  RunSpec spec = {"look-back", .n = 16, .view_block = 2};
  g_autoptr(Story) story = run_story(spec);
  Cell counter;
  g_assert_true(story_cell(story, (CellAt){0, find_array(story, "counter"), 0}, &counter));
  g_assert_cmpint(counter.value, ==, 3);
  check_run(spec);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/numbers/examples", test_examples);
  g_test_add_func("/numbers/atomic-among-blocks", test_atomic_among_blocks);
  int status = g_test_run();
  runs_finish();
  return status;
}
