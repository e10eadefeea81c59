/* The fields of the setup: n, grid, block, shared bytes, input, and padding when there is any. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_LAUNCH_BAR (launch_bar_get_type())
G_DECLARE_FINAL_TYPE(LaunchBar, launch_bar, UPSWEEP, LAUNCH_BAR, GtkBox)

void launch_bar_observe(LaunchBar *self, Model *model);
void launch_bar_edit_size(LaunchBar *self); /* moves the keyboard focus to n */
