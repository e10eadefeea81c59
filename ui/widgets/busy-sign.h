/* In the header bar while a run is slow: a spinner, how far the run has got, and Stop. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_BUSY_SIGN (busy_sign_get_type())
G_DECLARE_FINAL_TYPE(BusySign, busy_sign, UPSWEEP, BUSY_SIGN, GtkBox)

void busy_sign_observe(BusySign *self, Model *model);
