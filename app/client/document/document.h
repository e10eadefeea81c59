/* What an editor must know of the file behind a source: where it is, how it is spelled, and what
 * it held when it was last read or written. The text being edited is the caller's. */
#pragma once

#include "base/text-file.h"
#include "setup/setup.h"

typedef struct {
  char *path; /* NULL for an example, pasted text, or the source in a saved setup */
  TextFormat format;
  char *saved; /* the text as it was opened, reloaded or saved */
} Document;

/* The source has a file only if the one that the setup names holds that very text. */
Document *document_new(const Setup *setup);

/* For text that is in no file yet. It belongs in `path`, unless that is NULL or cannot be read. */
Document *document_new_unsaved(const char *path);

void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* The file's text if another program has changed it. NULL if not, or if it cannot be read. */
char *document_outside_text(const Document *document);

/* Reads the file again, into `saved`. */
bool document_reload(Document *document, GError **error);

/* Saves in the document's format, and from then on `path` is its file. */
bool document_save(Document *document, const char *path, const char *text, GError **error);
