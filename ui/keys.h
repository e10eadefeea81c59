/* Binds keys to the window's actions. resources/window/shortcuts.ui lists them for the user. */
#pragma once

#include <gtk/gtk.h>

void keys_install(GtkWindow *window);
