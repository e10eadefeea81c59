/* Chooses which of a launch's blocks is on view. Hidden when there is only one. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_BLOCK_CHOOSER (block_chooser_get_type())
G_DECLARE_FINAL_TYPE(BlockChooser, block_chooser, UPSWEEP, BLOCK_CHOOSER, GtkBox)

void block_chooser_observe(BlockChooser *self, Model *model);
