/* What the pointer does in the tree: tooltips, clicks, dragging, and zooming by wheel or pinch. */
#pragma once

#include "widgets/tree-view.h"

void tree_pointer_attach(TreeView *view, Model *model);
