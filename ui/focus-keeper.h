/* Takes the keyboard back from a menu that has closed. */
#pragma once

#include <gtk/gtk.h>

/* The focus returns to where it was before the menu opened, or else goes to `fallback`. */
void focus_keeper_install(GtkWindow *window, GtkWidget *fallback);
