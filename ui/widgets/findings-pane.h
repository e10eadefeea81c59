/* What the run came to: what it printed, a card for each finding, the verdict, and what to try. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_FINDINGS_PANE (findings_pane_get_type())
G_DECLARE_FINAL_TYPE(FindingsPane, findings_pane, UPSWEEP, FINDINGS_PANE, GtkBox)

void findings_pane_observe(FindingsPane *self, Model *model);
