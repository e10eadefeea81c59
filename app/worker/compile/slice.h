/* Which operations of a kernel another one depends on. A variable depends on every assignment to
 * it, wherever that stands. A slice is an array of bool, by site; free it. */
#pragma once

#include "compile/program.h"

bool *slice_new(const Kernel *kernel);

/* Adds all that the marked operations are computed from. It ends at loads, or with
 * `through_addresses` goes on into what decides where they read. */
void slice_add_operands(const Program *program, const Kernel *kernel, bool *slice,
                        bool through_addresses);

/* Marks the branches that decide whether the site runs, those of its loops included. */
void slice_add_branches(const Program *program, const Kernel *kernel, Site site, bool *slice);

/* The kernel that has the site. */
const Kernel *program_kernel_at(const Program *program, Site site);
