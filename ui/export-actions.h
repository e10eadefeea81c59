/* The "win." actions that save the picture, or copy it. */
#pragma once

#include "window.h"

void export_actions_install(UpsweepWindow *window);
