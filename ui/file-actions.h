/* The window's commands that open a source or save a picture. */
#pragma once

#include "window.h"

void file_actions_install(UpsweepWindow *window);
