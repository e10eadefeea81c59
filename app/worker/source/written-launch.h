/* Reads the launch that a file itself makes of a kernel, as expressions in n. */
#pragma once

#include "setup/setup.h"

/* False unless there is a launch whose every part comes down to constants and a size. It is only a
 * candidate: names are looked up in the text, with no regard to scope. */
bool written_launch_find(const char *source, const char *kernel, LaunchOptions *shape);
