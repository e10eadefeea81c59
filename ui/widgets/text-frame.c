/* A box with a layout of its own. */
#include "widgets/text-frame.h"

#include "widgets/style.h"

struct _TextFrame {
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE(TextFrame, text_frame, GTK_TYPE_BOX)

static void measure(GtkWidget *frame, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = 0;
  *minimum_baseline = *natural_baseline = -1;
  for (GtkWidget *child = gtk_widget_get_first_child(frame); child;
       child = gtk_widget_get_next_sibling(child)) {
    int least = 0;
    int liked = 0;
    gtk_widget_measure(child, orientation, orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1,
                       &least, &liked, NULL, NULL);
    *minimum = MAX(*minimum, least);
    *natural = MAX(*natural, liked);
  }
}

static void allocate(GtkWidget *frame, int width, int height, int baseline)
{
  for (GtkWidget *child = gtk_widget_get_first_child(frame); child;
       child = gtk_widget_get_next_sibling(child))
    if (gtk_widget_should_layout(child))
      gtk_widget_allocate(child, width, height, baseline, NULL);
}

static void text_frame_class_init(G_GNUC_UNUSED TextFrameClass *class)
{
}

static void text_frame_init(TextFrame *self)
{
  gtk_widget_set_layout_manager(GTK_WIDGET(self),
                                gtk_custom_layout_new(style_height_for_width, measure, allocate));
}
