/* Stands in for the tree when a setup could not be run, and says why. */
#pragma once

#include "model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_ERROR_PAGE (error_page_get_type())
G_DECLARE_FINAL_TYPE(ErrorPage, error_page, UPSWEEP, ERROR_PAGE, GtkBox)

void error_page_observe(ErrorPage *self, Model *model);
