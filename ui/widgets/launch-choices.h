/* Chooses among a file's kernels and a launch's blocks. Hidden when there is one of each. */
#pragma once

#include "model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_LAUNCH_CHOICES (launch_choices_get_type())
G_DECLARE_FINAL_TYPE(LaunchChoices, launch_choices, UPSWEEP, LAUNCH_CHOICES, GtkBox)

void launch_choices_observe(LaunchChoices *self, Model *model);
