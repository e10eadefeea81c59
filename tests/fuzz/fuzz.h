/* What the fuzz targets share: libFuzzer's entry points, and the checks made on every result. */
#pragma once

#include "base/error.h"
#include "base/text-file.h"
#include "setup/setup-text.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static inline void assert_utf8(const char *text)
{
  g_assert_true(g_utf8_validate(text, -1, NULL));
}

/* A reader gives a result, or else one of our errors, in words that can be shown. */
static inline void assert_read_or_refused(bool was_read, const GError *error)
{
  g_assert_true(was_read == !error);
  if (!error)
    return;
  g_assert_true(error->domain == UPSWEEP_ERROR);
  assert_utf8(error->message);
}

static inline void assert_same_setup(const Setup *one, const Setup *other)
{
  g_autofree char *one_text = setup_to_text(one);
  g_autofree char *other_text = setup_to_text(other);
  g_assert_cmpstr(one_text, ==, other_text);
}
