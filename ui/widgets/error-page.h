/* Stands in for the tree when there is nothing to draw: says why, and offers a way on. It is also
 * where the user is asked before a file's host code runs. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_ERROR_PAGE (error_page_get_type())
G_DECLARE_FINAL_TYPE(ErrorPage, error_page, UPSWEEP, ERROR_PAGE, GtkBox)

void error_page_observe(ErrorPage *self, Model *model);

bool error_page_is_needed(Model *model);
