/* Reads the declaration of an extern __shared__ array. */
#pragma once

#include "trace/value.h"

/* If the text declares the array with a built-in integer type wider than a byte, gives `type` the
 * sign of that type, and returns true. */
bool extern_shared_find_sign(const char *text, const char *name, ScalarType *type);
