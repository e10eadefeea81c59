/* Banks belong to one block, so asking for them zooms in, and the whole run turns them off. */
#include "study-actions.h"

#include "actions.h"
#include "widgets/cost-dialog.h"

static void refresh(UpsweepWindow *window)
{
  Model *model = window_model(window);
  bool may_tell = model_trace(model) && !model_playback(model).hides_ahead;
  g_simple_action_set_state(actions_find(window, "blocks"),
                            g_variant_new_boolean(!model_is_zoomed(model)));
  g_simple_action_set_enabled(actions_find(window, "blocks"), model_has_blocks(model));
  g_simple_action_set_enabled(actions_find(window, "cost"),
                              may_tell && model_step_count(model) > 0 && model_takes_n(model));
  if (model_trace(model) && trace_shows_whole_run(model_trace(model)) && !model_is_zoomed(model) &&
      tree_view_labels(window_tree(window)) == LABELS_BANKS)
    g_action_group_change_action_state(G_ACTION_GROUP(window), "labels",
                                       g_variant_new_string("values"));
}

static void show_whole_run(ACTION_PARAMETERS)
{
  if (g_variant_get_boolean(value))
    model_show_whole_run(window_model(window));
  else
    model_move_block(window_model(window), 0, 0);
  refresh(window);
}

static void previous_block(ACTION_PARAMETERS)
{
  model_move_block(window_model(window), 0, -1);
}

static void next_block(ACTION_PARAMETERS)
{
  model_move_block(window_model(window), 0, 1);
}

static void previous_launch(ACTION_PARAMETERS)
{
  model_move_block(window_model(window), -1, 0);
}

static void next_launch(ACTION_PARAMETERS)
{
  model_move_block(window_model(window), 1, 0);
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

void study_actions_install(UpsweepWindow *window)
{
  static const GActionEntry entries[] = {
      {.name = "blocks", .change_state = show_whole_run, .state = "true"},
      {.name = "previous-block", .activate = previous_block},
      {.name = "next-block", .activate = next_block},
      {.name = "previous-launch", .activate = previous_launch},
      {.name = "next-launch", .activate = next_launch},
      {.name = "switch-banks", .activate = switch_banks},
      {.name = "cost", .activate = show_cost},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  model_observe(window_model(window), "view-changed", G_CALLBACK(refresh), window);
  refresh(window);
}
