/* Gives the lines that a fix has changed a green ground. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

void changed_lines_attach(GtkTextView *source, Model *model);
