/* Faults between launches, where the block that made a value did all that it could. */
#pragma once

#include "explain/blame.h"

/* If the block leaves its own inputs' sum in the cell, and never reads the earlier inputs that the
 * cell lacks, it blames the later launches, and the address in `wanted` becomes 0. */
void blame_missing_carry(const Detail *detail, Wanted *wanted, Trace *texts, Blame *blame);

/* If another cell of the array held what the block wanted from this one, it blames the load, and
 * the address in `wanted` becomes 0. */
void blame_wrong_cell(const Detail *detail, Wanted *wanted, Trace *texts, Blame *blame);
