/* Keeps a cursor in the tree, and says what a tooltip would say of its cell. */
#include "cell-keys.h"

#include "actions.h"
#include "widgets/style.h"

static GtkLabel *note_of(gpointer window)
{
  return g_object_get_data(window, "cell-note");
}

static void describe(UpsweepWindow *window)
{
  TreeView *tree = window_tree(window);
  Hit cell = tree_view_focus(tree);
  if (cell.kind != HIT_CELL || !gtk_widget_is_focus(GTK_WIDGET(tree))) {
    style_set_optional_label(note_of(window), NULL);
    return;
  }
  g_autofree char *history = tree_view_describe(tree, &cell);
  g_autofree char *text =
      g_strdup_printf("Step %d: %s", cell.step + 1, history ? history : "not shown yet.");
  style_set_optional_label(note_of(window), text);
  style_set_accessible_description(tree, text);
}

/* The first key only puts the cursor down. Moving into a later step shows that step. */
static void move(UpsweepWindow *window, int rows, int columns)
{
  TreeView *tree = window_tree(window);
  Model *model = window_model(window);
  const Layout *layout = tree_view_layout(tree);
  if (!layout || model_step(model) == NONE)
    return;
  Hit from = tree_view_focus(tree);
  Hit to = layout_move_focus(layout, &from, model_step(model), rows, columns);
  gtk_widget_grab_focus(GTK_WIDGET(tree));
  if (to.step > model_step(model))
    model_set_step(model, to.step);
  tree_view_set_focus(tree, to);
  describe(window);
}

static void cell_up(ACTION_PARAMETERS)
{
  move(window, -1, 0);
}

static void cell_down(ACTION_PARAMETERS)
{
  move(window, 1, 0);
}

static void cell_left(ACTION_PARAMETERS)
{
  move(window, 0, -1);
}

static void cell_right(ACTION_PARAMETERS)
{
  move(window, 0, 1);
}

/* Enter does what a click on the cell does. */
static gboolean choose_cell(GtkWidget *tree, G_GNUC_UNUSED GVariant *arguments, gpointer window)
{
  Hit hit = tree_view_focus(UPSWEEP_TREE_VIEW(tree));
  if (hit.kind != HIT_CELL)
    return FALSE;
  model_set_step(window_model(window), hit.step);
  model_set_thread(window_model(window), hit.thread);
  return TRUE;
}

bool cell_keys_have_cell(UpsweepWindow *window)
{
  return tree_view_focus(window_tree(window)).kind == HIT_CELL;
}

void cell_keys_leave(UpsweepWindow *window)
{
  tree_view_set_focus(window_tree(window), (Hit){0});
  describe(window);
}

void cell_keys_install(UpsweepWindow *window, GtkLabel *note)
{
  static const GActionEntry entries[] = {
      {.name = "cell-up", .activate = cell_up},
      {.name = "cell-down", .activate = cell_down},
      {.name = "cell-left", .activate = cell_left},
      {.name = "cell-right", .activate = cell_right},
  };
  g_object_set_data(G_OBJECT(window), "cell-note", note);
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  model_observe(window_model(window), "view-changed", G_CALLBACK(describe), window);

  GtkEventController *keys = gtk_shortcut_controller_new();
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Return|KP_Enter"),
                       gtk_callback_action_new(choose_cell, window, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(window_tree(window)), keys);
}
