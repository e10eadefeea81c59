/* The one GError domain. Every message is a sentence that can be shown to the user as it is. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define UPSWEEP_ERROR (upsweep_error_quark())

typedef enum {
  UPSWEEP_ERROR_SETUP,       /* a bad expression, input, option or file */
  UPSWEEP_ERROR_COMPILE,     /* clang's own text: "file:line:column: error: ..." lines */
  UPSWEEP_ERROR_UNSUPPORTED, /* valid CUDA that we can't run; starts "file:line: " where known */
  UPSWEEP_ERROR_TOOL,        /* clang or the worker is missing */
  UPSWEEP_ERROR_DEVICE,      /* no usable GPU, or a CUDA call failed */
  UPSWEEP_ERROR_LIMIT,       /* past a stated limit */
  UPSWEEP_ERROR_PERMISSION,  /* the entry is host code, and the setup says HOST_FORBIDDEN */
  UPSWEEP_ERROR_NO_SANDBOX,  /* it says HOST_SANDBOXED, and bubblewrap doesn't work here */
  UPSWEEP_ERROR_WORKER,      /* the worker died, or sent nonsense */
} UpsweepError;

GQuark upsweep_error_quark(void);

/* The precision for a "%.*s" that quotes up to `most` bytes of the text, and cuts no character. */
int error_quote_length(const char *text, size_t most);

/* Sets an UPSWEEP_ERROR_SETUP, and returns false. The message is made valid UTF-8, so it may quote
 * any bytes of the user's. */
bool error_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
