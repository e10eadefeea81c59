/* Compiles a source with its template kernels given arguments, so that they have code. Templates
 * that nothing names leave no trace in clang's output, so this asks libclang. */
#pragma once

#include "compile/program.h"

/* `entry` is the user's, and nullable. Without one, templates are only instantiated if no plain
 * kernel is named like a scan. */
Program *templates_compile(const Source *source, const char *entry, GError **error);
