/* Once the user has zoomed into a block: chooses another, or goes back to the whole run. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_BLOCK_CHOOSER (block_chooser_get_type())
G_DECLARE_FINAL_TYPE(BlockChooser, block_chooser, UPSWEEP, BLOCK_CHOOSER, GtkBox)

void block_chooser_observe(BlockChooser *self, Model *model);
