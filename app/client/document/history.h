/* What the window remembers from one start to the next, in $XDG_STATE_HOME/upsweep. None of it is
 * the user's only copy of anything, so what cannot be read or written is passed over. */
#pragma once

#include "document/document.h"

enum { HISTORY_MAX_RECENT = 8 };

typedef struct {
  int width, height; /* 0 when unknown */
  int divider;       /* the tree's share of the width, in percent; likewise */
  bool maximized;
} Placement;

char *history_path(const char *name); /* of a file in that folder */

Placement history_placement(void);
void history_set_placement(Placement placement);

/* Absolute paths of files that are still there, newest first. */
GStrv history_recent(void);
void history_add_recent(const char *path); /* passes over an example's name */

/* The last setup, with its file as that is now; NULL if there is none or the file has gone. It
 * never has permission to run host code, and its device is automatic. */
Setup *history_setup(void);
void history_set_setup(const Setup *setup, const Document *document);

/* A setup as such text and back, for drafts too. `path` is its document's, and may be NULL. */
char *history_encode(const Setup *setup, const char *path);
Setup *history_decode(const char *text, char **path);
