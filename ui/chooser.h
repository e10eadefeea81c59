/* Helps to ask for a file. */
#pragma once

#include <gtk/gtk.h>

void chooser_add_filter(GtkFileChooserNative *chooser, const char *name,
                        const char *const *patterns);
void chooser_start_in(GtkFileChooserNative *chooser, const char *directory); /* nullable */
void chooser_show(GtkFileChooserNative *chooser, GCallback on_response, gpointer window);

/* For the response's handler. Frees the chooser. NULL if no local file was chosen. */
char *chooser_take_path(GtkNativeDialog *chooser, int response);
