/* The window's commands that look beyond one block's values: all blocks, banks and cost. */
#pragma once

#include "widgets/block-map.h"
#include "window.h"

/* `panel` holds `map`, and is shown by win.blocks. */
void study_actions_install(UpsweepWindow *window, GtkWidget *panel, BlockMap *map);
