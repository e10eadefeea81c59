/* Compiles what can be compiled of a file that lacks a header, or has unrelated code that fails.
 *
 * A missing header is supplied (missing-header.h). A declaration that fails is left out, and so in
 * turn is whatever needs it. That stops at what the user came to run: when a kernel or main fails
 * by itself, clang's own message is the answer. */
#pragma once

#include "compile/program.h"

typedef struct {
  Program *program;
  Source source; /* what was compiled: cut down, with the same line numbers */
  GArray *notes; /* Note: what was left out or supplied */
  GError *loss;  /* why a kernel or main was left out though no header is missing; nullable */
} Salvage;

/* `entry` is the user's, and nullable. */
bool salvage_compile(const Source *source, const char *entry, Salvage *salvage, GError **error);
void salvage_clear(Salvage *salvage);
