/* Formats a kernel's printf on the host. */
#pragma once

#include "compile/program.h"

enum { MAX_PRINTED_BYTES = 1 << 20 };

/* `values` are the arguments' bits, after C's promotions. %s takes string literals only. */
void printing_append(GString *text, const Program *program, uint64_t format, const uint64_t *values,
                     size_t count);
