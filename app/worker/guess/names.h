/* Every guess that rests on what something is called. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* How much a function's name suggests that it is the whole scan: above 0 if at all. */
int name_scan_score(const char *name);

typedef enum {
  /* Arrays. */
  HINT_INPUT,
  HINT_OUTPUT,
  HINT_HELPER,    /* block sums, flags or scratch */
  HINT_END,       /* past another array, as in (begin, end, out) */
  HINT_WORKSPACE, /* of a void pointer */
  /* Numbers. */
  HINT_N,
  HINT_LENGTH,
  HINT_PART_SIZE, /* of a block or a batch, and not of the whole input */
  HINT_NO_LENGTH, /* a stride, a switch or an index */
  /* Functions. */
  HINT_SETS_UP, /* it allocates what other functions use */
  HINT_COUNT
} NameHint;

bool name_suggests(const char *name, NameHint hint);

/* What a number that is neither given nor the length probably is: 0 for a switch or a block's
 * offset, 1 for a batch, 128 for a block size. False if the name doesn't tell. */
bool name_usual_value(const char *name, int64_t *value);

/* The usual argument for a template parameter, such as "typename T" or "int BLOCK"; or NULL. */
const char *name_template_argument(const char *declaration);
