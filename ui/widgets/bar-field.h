/* One field of the launch bar: a caption, an entry, and the value of what was typed. The entry is
 * as wide as its text; with hexpand, which is for lists, it shows only the start of a long one.
 *
 * It emits "commit" on Enter, on losing the focus and after a pause in typing, if the text has
 * been edited. After that, Enter emits "entered". */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

#define UPSWEEP_TYPE_BAR_FIELD (bar_field_get_type())
G_DECLARE_FINAL_TYPE(BarField, bar_field, UPSWEEP, BAR_FIELD, GtkBox)

char *bar_field_text(BarField *self); /* trimmed; NULL if it is empty. Free it. */

/* All of these take NULL for none. Setting the text drops an edit that is under way. */
void bar_field_set_text(BarField *self, const char *text);
void bar_field_set_guess(BarField *self, const char *guess); /* shown while the field is empty */
void bar_field_set_value(BarField *self, const char *value);
void bar_field_set_problem(BarField *self, const char *problem);

void bar_field_add_button(BarField *self, GtkWidget *button); /* joined to the entry */
GtkWidget *bar_field_entry(BarField *self);
