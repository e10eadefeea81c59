/* Joins the picture's palette to the widgets around it, so that a colour means the same in both. */
#pragma once

#include "picture/palette.h"

#include <adwaita.h>

bool style_is_dark(void);
const Palette *style_palette(void);

/* Calls `refresh(observer)` when darkness or contrast changes, while the observer lives. */
void style_observe(GCallback refresh, gpointer observer);

GdkRGBA style_rgba(Color color);
void style_set_source(cairo_t *cr, Color color);

cairo_t *style_snapshot_cairo(GtkWidget *widget, GtkSnapshot *snapshot); /* over all of it */

void style_set_class(gpointer widget, const char *css_class, bool present);
void style_set_accessible_name(gpointer widget, const char *name);
void style_set_accessible_description(gpointer widget, const char *description);

/* Shows the label with this text, or hides it if the text is NULL. */
void style_set_optional_label(GtkLabel *label, const char *text);

/* Keeps each short bracketed part of the label's present text, such as "(3 + 1 + 7)", on one line.
 */
void style_keep_brackets_whole(GtkLabel *label);

/* A label that wraps, starts at the left, and has the CSS class unless that is NULL. */
GtkWidget *style_paragraph_new(const char *text, const char *css_class);

void style_remove_children(GtkBox *box);

GtkSizeRequestMode style_height_for_width(GtkWidget *widget); /* for a GtkCustomLayout */

/* An item whose label is shown as it is, for an action that takes a string. */
void style_append_menu_item(GMenu *menu, const char *label, const char *action, const char *target);
