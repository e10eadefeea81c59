/* Beneath the tree: the step's sentence, the buttons and scrubber, and where the run was made. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_TRANSPORT (transport_get_type())
G_DECLARE_FINAL_TYPE(Transport, transport, UPSWEEP, TRANSPORT, GtkBox)

void transport_observe(Transport *self, Model *model);
