/* Turns an error and its Refusal into bytes and back, for the way from the worker. */
#pragma once

#include "base/error.h"

/* An error of another domain becomes an UPSWEEP_ERROR_TOOL. */
GBytes *error_encode(const GError *error);

/* Trusts nothing: damaged bytes give an UPSWEEP_ERROR_WORKER. */
GError *error_decode(GBytes *bytes);
