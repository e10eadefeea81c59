/* Guesses the parts of a bare kernel's launch that the setup leaves out, by trying the usual ones.
 */
#pragma once

#include "engine/kernel-calls.h"
#include "engine/execution.h"

/* Shapes are tried at a power of two, where a right scan works. So the guess is the shape that the
 * kernel was written for, and doesn't hide a fault at an awkward size. */
bool shape_guess(const Platform *platform, const BareKernel *bare, LaunchShape *shape,
                 GError **error);
