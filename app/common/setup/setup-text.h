/* A setup as text: the [setup] group of a key file. Examples are stored this way, and the worker
 * is sent it. */
#pragma once

#include "setup/setup.h"

char *setup_to_text(const Setup *setup);

/* Keys that are absent keep their defaults. Other groups are ignored; unknown keys are errors. */
Setup *setup_from_text(const char *text, GError **error);

/* Sets a field that holds one of a few words: "expect" or "device". */
bool setup_choose(Setup *setup, const char *key, const char *word, GError **error);

/* Such a value must not reach GLib, which sets its error twice if there is another bad escape. */
bool setup_text_ends_inside_escape(const char *value);
