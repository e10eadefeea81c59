/* Explains where a number came from, using one thread's recorded history. */
#pragma once

#include "record/occurrence.h"
#include "record/recording.h"

typedef struct {
  char *formula;    /* "right - stride = -1, where right = stride * 2 - 1 = 0 * 2 - 1 = -1" */
  char *cause;      /* "stride is 0 because it was doubled twice on line 14 and ..." */
  bool has_history; /* the cause is more than the thread's number */
} Derivation;

/* Derives the operation `value` as it was at `fault`, an access or a division by zero in the
 * recorded block. Either text is NULL if there is nothing useful to say. */
Derivation formula_derive(const Recording *recording, const Occurrence *fault, Site value);

/* How often the thread had already made that access in that pass; NONE if it is not recorded. */
int formula_count_earlier(const Recording *recording, const Occurrence *access);

typedef struct {
  const char *name;
  SourceLine place; /* that last set it */
  uint64_t address;
} PointerOrigin;

/* The pointer variable that the access goes through, as it was then. */
bool formula_find_pointer(const Recording *recording, const Occurrence *access,
                          PointerOrigin *origin);

/* The index that decides an access's address, or 0. */
Site formula_index_of(const Program *program, Site access);

/* The variable that its address starts from, or NULL. */
const Slot *formula_pointer_of(const Program *program, Site access);

void derivation_clear(Derivation *derivation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Derivation, derivation_clear)
