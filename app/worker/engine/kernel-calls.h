/* Makes the calls that a host program would make to run one kernel on the setup's input. */
#pragma once

#include "record/calls.h"

/* The expressions of a launch. */
typedef struct {
  char *grid, *block, *shared;
} LaunchShape;

typedef struct {
  const Program *program;
  const Kernel *kernel;
  const Setup *setup;
  int64_t n, padded_n;
} BareKernel;

/* The setup's entry, or the only kernel, or the likeliest scan. */
const Kernel *bare_kernel_choose(const Program *program, const Setup *setup, GError **error);
char *bare_kernel_names(const Program *program); /* "a, b, c" */

/* `roles` (nullable) gets how each argument was understood: "in = input, out = output, n = 8". */
GArray *bare_kernel_calls(const BareKernel *bare, const LaunchShape *shape, GString *roles,
                          GError **error);

void launch_shape_clear(LaunchShape *shape);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaunchShape, launch_shape_clear)
