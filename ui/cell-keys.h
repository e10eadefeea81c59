/* Moving among the tree's cells with the keyboard. */
#pragma once

#include "window.h"

/* Adds the "win.cell-" actions. The cell's history goes into `note`, and to screen readers. */
void cell_keys_install(UpsweepWindow *window, GtkLabel *note);

bool cell_keys_have_cell(UpsweepWindow *window);
void cell_keys_leave(UpsweepWindow *window);
