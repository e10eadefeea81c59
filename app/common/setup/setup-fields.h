/* The table of a setup's fields. Copying, freeing, reading and writing all follow it. */
#pragma once

#include "setup/setup.h"

typedef enum {
  SETUP_FIELD_TEXT,   /* char *, UTF-8 */
  SETUP_FIELD_BYTES,  /* char *, in any encoding: a path */
  SETUP_FIELD_LIST,   /* GStrv, in any encoding */
  SETUP_FIELD_NUMBER, /* int64_t */
  SETUP_FIELD_CHOICE, /* an enum */
} SetupFieldKind;

typedef struct {
  const char *key;
  SetupFieldKind kind;
  size_t offset;
  const char *const *choices; /* an enum's names, in order, then NULL */
} SetupField;

/* Ends with a NULL key. */
extern const SetupField setup_fields[];

#define SETUP_MEMBER(Type, setup, field) G_STRUCT_MEMBER(Type, setup, (field)->offset)
