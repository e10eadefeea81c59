/* Adds advice to a refusal, in words that suit both the window and the command line. */
#pragma once

#include "base/error.h"

/* The error's message, with what to do about it where its reason says. Free the result. */
char *refusal_describe(const GError *error);

/* The message with this advice after a colon. Free the result. */
char *refusal_with_advice(const GError *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
