/* Reads the diagnostics that clang has serialised. */
#pragma once

#include "base/error.h"

/* Adds those in the open file to the error. `main_file` is the name for the source on screen. */
void diagnostics_read(int fd, const char *main_file, GError *error);
