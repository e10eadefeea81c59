/* Writes the main that runs a bare kernel as written. */
#pragma once

#include "host/build/build-directory.h"
#include "record/calls.h"

enum { GENERATED_MAIN_MAX_OUTPUTS = 4096 };

/* Appends a main that makes the calls, and puts the data that they copy in the directory. */
bool generated_main_write(const GArray *calls, BuildDirectory *directory, GString *source,
                          GError **error);
