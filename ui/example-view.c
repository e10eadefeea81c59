/* A puzzle leaves what its programmer would have: the source, the launch and the printed text. */
#include "example-view.h"

#include "widgets/style.h"

typedef struct {
  GtkWidget *picture;
  ExampleView view; /* that the last setup asked for */
} ExampleState;

static ExampleState *state_of(UpsweepWindow *window)
{
  return g_object_get_data(G_OBJECT(window), "example-view");
}

static void refresh_picture(UpsweepWindow *window)
{
  bool is_puzzle = model_is_puzzle(window_model(window));
  gtk_widget_set_visible(state_of(window)->picture, !is_puzzle);
  style_set_class(window, "puzzle", is_puzzle);
}

/* The user's own choice of labels lasts until an example asks for another view. */
static void on_setup_changed(UpsweepWindow *window)
{
  ExampleView view = model_setup(window_model(window))->gallery.view;
  if (view != state_of(window)->view)
    g_action_group_change_action_state(
        G_ACTION_GROUP(window), "labels",
        g_variant_new_string(view == EXAMPLE_VIEW_BANKS ? "banks" : "values"));
  state_of(window)->view = view;
  refresh_picture(window);
}

void example_view_install(UpsweepWindow *window, GtkWidget *picture)
{
  ExampleState *state = g_new0(ExampleState, 1);
  state->picture = picture;
  g_object_set_data_full(G_OBJECT(window), "example-view", state, g_free);
  model_observe(window_model(window), "setup-changed", G_CALLBACK(on_setup_changed), window);
  model_observe(window_model(window), "view-changed", G_CALLBACK(refresh_picture), window);
  on_setup_changed(window);
}
