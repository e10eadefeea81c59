/* The window's commands, as "win." actions, apart from those that read or write a file. */
#pragma once

#include "window.h"

/* The parameters of every action's handler. */
#define ACTION_PARAMETERS                                                                          \
  G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *value, G_GNUC_UNUSED gpointer window

void actions_install(UpsweepWindow *window);
GSimpleAction *actions_find(UpsweepWindow *window, const char *name);
