/* The window's commands that choose what is run, and whether host code may be. */
#pragma once

#include "window.h"

void program_actions_install(UpsweepWindow *window);
