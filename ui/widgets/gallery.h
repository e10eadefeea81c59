/* The Examples popover: each example with a thumbnail and one line, grouped in teaching order. */
#pragma once

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_GALLERY (gallery_get_type())
G_DECLARE_FINAL_TYPE(Gallery, gallery, UPSWEEP, GALLERY, GtkPopover)
