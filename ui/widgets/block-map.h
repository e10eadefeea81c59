/* The overview of a run's launches and blocks, in a GtkScrolledWindow. A click shows a block. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_BLOCK_MAP (block_map_get_type())
G_DECLARE_FINAL_TYPE(BlockMap, block_map, UPSWEEP, BLOCK_MAP, GtkWidget)

void block_map_observe(BlockMap *self, Model *model);
void block_map_move(BlockMap *self, int launches, int64_t blocks);
