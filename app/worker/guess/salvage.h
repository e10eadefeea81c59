/* Compiles what can be compiled of a file that lacks a header, or has unrelated code that fails.
 *
 * A missing header is supplied (stand-in.h). A declaration that fails is left out, and so in turn
 * is whatever needs it. That stops at what the user came to run: when a kernel or main fails by
 * itself, clang's own message is the answer. */
#pragma once

#include "compile/program.h"

typedef struct {
  Program *program;
  char *source;              /* what was compiled, with the same line numbers */
  GStrv include_directories; /* the setup's, and those with the empty headers */
  char *notes;               /* what was left out, a line each; NULL if nothing was */
  GError *loss; /* why a kernel or main was left out though no header is missing; nullable */
} Salvage;

bool salvage_compile(const Setup *setup, Salvage *salvage, GError **error);
void salvage_clear(Salvage *salvage);
