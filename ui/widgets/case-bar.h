/* An example's story, and the ways to its cause and its corrected version. Hidden while teaching.
 */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_CASE_BAR (case_bar_get_type())
G_DECLARE_FINAL_TYPE(CaseBar, case_bar, UPSWEEP, CASE_BAR, GtkBox)

void case_bar_observe(CaseBar *self, Model *model);
