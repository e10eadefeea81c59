/* Explains where a number came from, using one thread's recorded history. */
#pragma once

#include "engine/recording.h"

typedef struct {
  char *formula; /* "right - stride = -1, where right = stride * 2 - 1 = 0 * 2 - 1 = -1" */
  char *cause;   /* "stride is 0 because it was doubled twice on line 14 and ..." */
} Derivation;

/* Derives the value `value` as it was when the thread first went wrong at `site`. Either text is
 * NULL if there is nothing useful to say. */
Derivation formula_derive(const Recording *recording, unsigned thread, Site site, Site value);

/* The index that decides an access's address, or 0. */
Site formula_index_of(const Program *program, Site access);

void derivation_clear(Derivation *derivation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Derivation, derivation_clear)
