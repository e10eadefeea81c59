/* Measures a scrolled window's content in its place. */
#include "widgets/fitted-frame.h"

#include "widgets/style.h"

static void measure(GtkWidget *frame, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
  GtkWidget *scroller = gtk_widget_get_first_child(frame);
  *minimum_baseline = *natural_baseline = -1;
  gtk_widget_measure(scroller, orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;
  GtkWidget *viewport = gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(scroller));
  gtk_widget_measure(gtk_viewport_get_child(GTK_VIEWPORT(viewport)), orientation, for_size, NULL,
                     natural, NULL, NULL);
  int most = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(frame), "most-height"));
  *natural = CLAMP(*natural, *minimum, most);
}

static void allocate(GtkWidget *frame, int width, int height, int baseline)
{
  gtk_widget_allocate(gtk_widget_get_first_child(frame), width, height, baseline, NULL);
}

void fitted_frame_convert(GtkWidget *frame, int most_height)
{
  g_object_set_data(G_OBJECT(frame), "most-height", GINT_TO_POINTER(most_height));
  gtk_widget_set_layout_manager(frame,
                                gtk_custom_layout_new(style_height_for_width, measure, allocate));
}
