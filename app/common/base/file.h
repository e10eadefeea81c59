/* Saves a user's file so that a failure, such as a full disk, loses nothing. */
#pragma once

#include <glib.h>

/* Replaces the file in one step, or leaves it and its folder as they were. Keeps its mode, follows
 * a link, and refuses a read-only or special file. Returns NULL, or else the cause, to follow a
 * colon: "No space left on device". Free it. */
char *file_replace(const char *path, GBytes *bytes) G_GNUC_WARN_UNUSED_RESULT;
