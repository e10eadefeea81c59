/* Finds the line of host code that worked out a launch's grid. */
#pragma once

#include "source/index.h"

/* For the launch of `kernel` on `*line`: returns what sets its grid, as "tiles = len / T", and
 * moves `*line` there. NULL if that line holds no such launch. Free the result. */
char *grid_origin_find(const GArray *tokens, const SourceIndex *index, const char *kernel,
                       unsigned *line);
