/* Makes the calls that a host program would make to run one kernel. */
#pragma once

#include "engine/invocation.h"
#include "record/calls.h"

/* An array of Call. */
GArray *kernel_calls(const Program *program, const Kernel *kernel, const Invocation *invocation,
                     GError **error);
