/* Buttons for what to try next: fixes that have been run, other sizes, and the way back. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_OFFERS (offers_get_type())
G_DECLARE_FINAL_TYPE(Offers, offers, UPSWEEP, OFFERS, GtkBox)

void offers_observe(Offers *self, Model *model);
