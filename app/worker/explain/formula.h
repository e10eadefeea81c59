/* Explains where a number came from, using one thread's recorded history. */
#pragma once

#include "record/occurrence.h"
#include "record/recording.h"

typedef struct {
  char *formula; /* "right - stride = -1, where right = stride * 2 - 1 = 0 * 2 - 1 = -1" */
  char *cause;   /* "stride is 0 because it was doubled twice on line 14 and ..." */
} Derivation;

/* Derives the operation `value` as it was at `fault`, a bad access or a division by zero in the
 * recorded block. Either text is NULL if there is nothing useful to say. */
Derivation formula_derive(const Recording *recording, const Occurrence *fault, Site value);

/* The index that decides an access's address, or 0. */
Site formula_index_of(const Program *program, Site access);

/* The variable that its address starts from, or NULL. */
const Slot *formula_pointer_of(const Program *program, Site access);

void derivation_clear(Derivation *derivation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Derivation, derivation_clear)
