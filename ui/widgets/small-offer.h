/* A button for a program whose n is fixed and large: it runs the scan alone, at a size that can be
 * read. It shows only once such a run has been found. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_SMALL_OFFER (small_offer_get_type())
G_DECLARE_FINAL_TYPE(SmallOffer, small_offer, UPSWEEP, SMALL_OFFER, GtkBox)

void small_offer_observe(SmallOffer *self, Model *model);
