/* A scrolled window asks for the height of its text unwrapped. A frame around it asks for the
 * height that the text really takes, so that it scrolls only when it must. */
#pragma once

#include <gtk/gtk.h>

/* `frame` has one child: a GtkScrolledWindow with a viewport. */
void fitted_frame_convert(GtkWidget *frame, int most_height);
