/* The overview stays asked for from run to run, but shows only for a run of several blocks. */
#include "study-actions.h"

#include "actions.h"
#include "picture/overview.h"
#include "widgets/cost-dialog.h"

static BlockMap *map_of(gpointer window)
{
  return g_object_get_data(window, "block-map");
}

static void refresh(UpsweepWindow *window)
{
  Model *model = window_model(window);
  const Trace *trace = model_trace(model);
  bool may_tell = trace && !model_playback(model).hides_ahead;
  bool has_blocks = may_tell && overview_is_useful(trace);
  g_autoptr(GVariant) wanted = g_action_group_get_action_state(G_ACTION_GROUP(window), "blocks");
  gtk_widget_set_visible(g_object_get_data(G_OBJECT(window), "block-panel"),
                         has_blocks && g_variant_get_boolean(wanted));
  g_simple_action_set_enabled(actions_find(window, "blocks"), has_blocks);
  g_simple_action_set_enabled(actions_find(window, "cost"),
                              may_tell && model_step_count(model) > 0 && model_takes_n(model));
}

static void set_blocks_shown(ACTION_PARAMETERS)
{
  g_simple_action_set_state(action, value);
  refresh(window);
}

static void previous_block(ACTION_PARAMETERS)
{
  block_map_move(map_of(window), 0, -1);
}

static void next_block(ACTION_PARAMETERS)
{
  block_map_move(map_of(window), 0, 1);
}

static void previous_launch(ACTION_PARAMETERS)
{
  block_map_move(map_of(window), -1, 0);
}

static void next_launch(ACTION_PARAMETERS)
{
  block_map_move(map_of(window), 1, 0);
}

static void switch_banks(ACTION_PARAMETERS)
{
  bool banks = tree_view_labels(window_tree(window)) == LABELS_BANKS;
  g_action_group_change_action_state(window, "labels",
                                     g_variant_new_string(banks ? "values" : "banks"));
}

static void show_cost(ACTION_PARAMETERS)
{
  cost_dialog_present(window, model_setup(window_model(window)));
}

void study_actions_install(UpsweepWindow *window, GtkWidget *panel, BlockMap *map)
{
  static const GActionEntry entries[] = {
      {.name = "blocks", .change_state = set_blocks_shown, .state = "false"},
      {.name = "previous-block", .activate = previous_block},
      {.name = "next-block", .activate = next_block},
      {.name = "previous-launch", .activate = previous_launch},
      {.name = "next-launch", .activate = next_launch},
      {.name = "switch-banks", .activate = switch_banks},
      {.name = "cost", .activate = show_cost},
  };
  g_object_set_data(G_OBJECT(window), "block-panel", panel);
  g_object_set_data(G_OBJECT(window), "block-map", map);
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  block_map_observe(map, window_model(window));
  model_observe(window_model(window), "view-changed", G_CALLBACK(refresh), window);
  refresh(window);
}
