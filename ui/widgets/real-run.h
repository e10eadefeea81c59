/* What a real GPU makes of the setup, built with nvcc and not checked. Hidden until asked for. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_REAL_RUN (real_run_get_type())
G_DECLARE_FINAL_TYPE(RealRun, real_run, UPSWEEP, REAL_RUN, GtkBox)

void real_run_observe(RealRun *self, Model *model);
void real_run_start(RealRun *self);
