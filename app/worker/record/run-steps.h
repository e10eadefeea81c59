/* Lines up the steps of a launch's blocks, so that they step together. */
#pragma once

#include "record/detail.h"

/* Sets Detail.run_steps for each block, counting from `first`. Returns how many steps they share.
 */
int32_t run_steps_align(Detail *const *blocks, unsigned count, int32_t first);
