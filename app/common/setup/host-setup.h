/* The parts of a setup that steer host code: a program's arguments, and overrides of launches. */
#pragma once

#include "setup/setup.h"

/* Whether the program's arguments have {n}, so that the setup's n reaches it. Nullable. */
bool program_arguments_use_n(const char *arguments);

/* The arguments as main gets them, without the program's name. */
GStrv program_arguments_split(const char *arguments, int64_t size, GError **error);

/* What main may read: n and then the input, a number a line. */
char *program_standard_input(const ScanData *data, GError **error);

/* The expression that replaces a field of one launch, counted from 0: its own override, or else the
 * setup's grid, block or shared. NULL leaves what the program asks for. */
const char *launch_override(const LaunchOptions *options, int32_t launch, LaunchField field);

/* A NULL expression removes the launch's own override. */
void launch_set_override(LaunchOptions *options, int32_t launch, LaunchField field,
                         const char *expression);

/* Refuses unbalanced quotes in the arguments, and malformed overrides. */
bool host_setup_validate(const Setup *setup, GError **error);
