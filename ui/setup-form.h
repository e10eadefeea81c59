/* A setup as the launch bar's fields spell it, apart from any widget. Free the results. */
#pragma once

#include "setup/setup.h"

typedef enum {
  FORM_N,
  FORM_GRID,
  FORM_BLOCK,
  FORM_SHARED,
  FORM_INPUT,
  FORM_PAD,
  FORM_FIELD_COUNT
} FormField;

/* What the field holds; NULL for one that is left to be guessed. A list that is longer than n is
 * shown cut, though the setup keeps all of it. */
char *setup_form_text(const Setup *setup, FormField field);

/* What stands beside a field that holds `text`: "= 4", "repeats", or NULL for nothing. */
char *setup_form_value(const Setup *setup, FormField field, const char *text, GError **error);

/* Stores `text` (NULL if the field is empty) unless it is malformed. A list also sets n. */
bool setup_form_apply(Setup *setup, FormField field, const char *text, GError **error);

/* "4", "4×2" or "4×2×2", if the separator is "×". */
char *dim3_text(Dim3 size, const char *separator);
