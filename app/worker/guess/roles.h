/* Tells a kernel's input, output and count apart: by const, by use, and then by name. */
#pragma once

#include "compile/program.h"

typedef struct {
  int input, output, count; /* indices of parameters, or NONE; in place, input is also output */
} Roles;

/* `--arg NAME=input`, `=output` and `=inout` overrule the guess. */
bool roles_guess(const Kernel *kernel, const Setup *setup, Roles *roles, GError **error);

/* What a number that is neither given nor the count probably is: 0 for a switch or a block's
 * offset, 1 for a batch, 128 for a block size. False if there is no telling. */
bool roles_usual_value(const Parameter *parameter, int64_t *value);

enum { ROLES_FIT_BONUS = 100 }; /* more than any name scores */

/* Whether every --arg names one of these parameters, which tells what entry they are meant for. */
bool roles_fit(const GArray *parameters, const Setup *setup);

/* The expression that --arg gives for a parameter, or NULL. */
const char *roles_given_value(const Setup *setup, const Parameter *parameter);
