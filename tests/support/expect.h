/* Assertions that the unit tests share. */
#pragma once

#include "base/error.h"

#include <string.h>

static inline void assert_error_says(const GError *error, UpsweepError code, const char *words)
{
  g_assert_error(error, UPSWEEP_ERROR, (int)code);
  g_assert_true(g_utf8_validate(error->message, -1, NULL));
  if (!strstr(error->message, words))
    g_test_fail_printf("no \"%s\" in: %s", words, error->message);
}
