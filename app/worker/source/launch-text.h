/* Finds a kernel's <<< >>> in source text, for what the compiled code can't tell: it may not
 * compile, or the kernel may be in another file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  char *kernel;
  char *configuration; /* what stands between the brackets */
  unsigned line;
} LaunchText;

/* The first launch outside comments: of `kernel`, whatever its template arguments, or of any kernel
 * if that is NULL. */
bool launch_text_find(const char *source, const char *kernel, LaunchText *launch);

void launch_text_clear(LaunchText *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaunchText, launch_text_clear)
