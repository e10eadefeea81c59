/* A copy of unsaved text, kept on disk so that a crash loses none. Each draft is locked while its
 * program lives; one that is not locked was left behind. */
#pragma once

#include "setup/setup.h"

typedef struct Draft Draft;

Draft *draft_new(void);        /* nothing is on disk until it is written */
void draft_free(Draft *draft); /* leaves what is on disk, as a crash would */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* `path` is the file that the text belongs in, or NULL. */
bool draft_write(Draft *draft, const Setup *setup, const char *path, GError **error);
void draft_discard(Draft *draft);

/* Takes over a draft that was left behind, and gives what it holds. NULL if there is none. */
Draft *draft_find_abandoned(Setup **setup, char **path);
