/* A slider over the steps, with a segment for each in the colour of its phase. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_SCRUBBER (scrubber_get_type())
G_DECLARE_FINAL_TYPE(Scrubber, scrubber, UPSWEEP, SCRUBBER, GtkScale)

void scrubber_observe(Scrubber *self, Model *model);
