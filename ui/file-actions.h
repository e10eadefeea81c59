/* The window's commands that open a source. The editor must have been installed. */
#pragma once

#include "window.h"

void file_actions_install(UpsweepWindow *window, GtkMenuButton *file_button);
