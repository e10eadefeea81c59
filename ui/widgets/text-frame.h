/* A container for anything with wrapped text in it. It gives its whole area to each visible child.
 *
 * GTK asks the children of a row how wide they must be for its height, and a wrapped label answers
 * by shaping its text at a dozen widths. A frame never passes that question on, which halves the
 * time taken to show a new run. */
#pragma once

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_TEXT_FRAME (text_frame_get_type())
G_DECLARE_FINAL_TYPE(TextFrame, text_frame, UPSWEEP, TEXT_FRAME, GtkBox)
