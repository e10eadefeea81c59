/* Finds the lines that decide whether an operation runs, and which cells it reaches. */
#pragma once

#include "explain/blame.h"

/* Each adds to the blame's lines: those of the variables behind an access's address, and those of
 * the conditions around an operation with the variables behind them. */
void deciders_add_index(const Program *program, Site access, Blame *blame);
void deciders_add_conditions(const Program *program, Site site, Blame *blame);

typedef struct {
  Site branch;
  char *text; /* "t > d on line 10 is false: 1 > 1" */
} FailedCondition;

/* The condition that kept a thread from an operation in a pass, if that can be worked out from its
 * variables. Free the text. */
FailedCondition deciders_find_failed(const Recording *recording, Site site, unsigned thread,
                                     uint32_t pass);

/* The assignments that put a constant other than 0 into an operand of the addition. */
void deciders_add_constants(const Program *program, Site sum, Blame *blame);
