/* Makes a menu button choose what is run: main, a host function or a kernel. It is hidden when the
 * file offers only one. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

void entry_chooser_attach(GtkMenuButton *button, Model *model);
