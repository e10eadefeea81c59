/* The parts of a setup that steer host code: a program's arguments, and overrides of launches. */
#pragma once

#include "setup/setup.h"

/* Whether the program's arguments have {n}, so that the setup's n reaches it. */
bool host_setup_uses_n(const Setup *setup);

/* The arguments as main gets them, without the program's name. */
GStrv host_setup_arguments(const Setup *setup, GError **error);

/* The expression that replaces a field of one launch, counted from 0: its own override, or else the
 * setup's grid, block or shared. NULL leaves what the program asks for. */
const char *host_setup_override(const Setup *setup, int32_t launch, LaunchField field);

/* A NULL expression removes the launch's own override. */
void host_setup_set_override(Setup *setup, int32_t launch, LaunchField field,
                             const char *expression);

/* Refuses unbalanced quotes in the arguments, and malformed overrides. */
bool host_setup_validate(const Setup *setup, GError **error);
