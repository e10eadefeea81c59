/* "All sizes": while it is on screen, runs the setup at every n and maps the outcomes. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_SIZE_PANEL (size_panel_get_type())
G_DECLARE_FINAL_TYPE(SizePanel, size_panel, UPSWEEP, SIZE_PANEL, GtkBox)

void size_panel_observe(SizePanel *self, Model *model);
