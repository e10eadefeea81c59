/* The bar that stands in for the header and the launch bar on a projector. It names the launch, and
 * each finding once its step has come. It also sizes the window's text for the room. */
#pragma once

#include "widgets/tree-view.h"

#define UPSWEEP_TYPE_PRESENT_BAR (present_bar_get_type())
G_DECLARE_FINAL_TYPE(PresentBar, present_bar, UPSWEEP, PRESENT_BAR, GtkBox)

PresentBar *present_bar_new(Model *model, TreeView *tree, GMenuModel *menu);

/* It must be in its window. Showing it enlarges the window's text and the tree's digits. */
void present_bar_set_shown(PresentBar *self, bool shown);
void present_bar_resize_text(PresentBar *self, int notches);
