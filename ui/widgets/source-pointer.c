/* In text that can be edited, a plain click only places the cursor: the step that the user is
 * fixing must stay on view. There a line is chosen by its number, or with Ctrl. */
#include "widgets/source-pointer.h"

bool source_pointer_is_in_gutter(GtkTextView *view, double x)
{
  GtkWidget *gutter = gtk_text_view_get_gutter(view, GTK_TEXT_WINDOW_LEFT);
  return gutter && x < gtk_widget_get_width(gutter);
}

static bool chooses_line(GtkEventController *controller, double x)
{
  GtkTextView *view = GTK_TEXT_VIEW(gtk_event_controller_get_widget(controller));
  return source_pointer_is_in_gutter(view, x) || !gtk_text_view_get_editable(view) ||
         gtk_event_controller_get_current_event_state(controller) & GDK_CONTROL_MASK;
}

static void on_pressed(GtkGesture *click, G_GNUC_UNUSED int presses, double x, double y,
                       SourcePane *pane)
{
  if (!chooses_line(GTK_EVENT_CONTROLLER(click), x))
    return;
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
  GtkTextView *view = GTK_TEXT_VIEW(pane);
  GtkTextIter start;
  int down = 0;
  gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_WIDGET, 0, (int)y, NULL, &down);
  gtk_text_view_get_line_at_y(view, &start, down, NULL);
  if (gtk_text_view_get_editable(view)) /* so that the arrow keys step on from there */
    gtk_widget_activate_action(GTK_WIDGET(pane), "win.focus-tree", NULL);
  source_pane_go_to_line(pane, gtk_text_iter_get_line(&start) + 1);
}

static void on_motion(GtkEventController *motion, double x, G_GNUC_UNUSED double y, GtkWidget *pane)
{
  const char *name = chooses_line(motion, x) ? "pointer" : "text";
  GdkCursor *cursor = gtk_widget_get_cursor(pane);
  if (!cursor || g_strcmp0(gdk_cursor_get_name(cursor), name) != 0)
    gtk_widget_set_cursor_from_name(pane, name);
}

static gboolean choose_cursor_line(GtkWidget *pane, G_GNUC_UNUSED GVariant *arguments,
                                   G_GNUC_UNUSED gpointer data)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(pane));
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
  source_pane_go_to_line(UPSWEEP_SOURCE_PANE(pane), gtk_text_iter_get_line(&cursor) + 1);
  return TRUE;
}

void source_pointer_attach(SourcePane *pane)
{
  GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
  gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
  g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), pane);
  gtk_widget_add_controller(GTK_WIDGET(pane), click);

  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect(motion, "motion", G_CALLBACK(on_motion), pane);
  gtk_widget_add_controller(GTK_WIDGET(pane), motion);

  GtkEventController *keys = gtk_shortcut_controller_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string("<Control>Return|<Control>KP_Enter"),
                       gtk_callback_action_new(choose_cursor_line, NULL, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(pane), keys);
}
