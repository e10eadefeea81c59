/* A program's CUDA calls in order, above the tree. It marks where a fault happened and where CUDA
 * reports it. A click shows the call's line, and a launch's picture. Hidden for a bare kernel. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_TIMELINE (timeline_get_type())
G_DECLARE_FINAL_TYPE(Timeline, timeline, UPSWEEP, TIMELINE, GtkBox)

void timeline_observe(Timeline *self, Model *model);
