/* Reads and writes a source's file, and remembers what it held. */
#include "document/document.h"

#include <string.h>

/* A pipe has been read once already, and a second read would wait for ever. */
static char *read_file(const char *path, TextFormat *format)
{
  if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return NULL;
  return text_file_load(path, SETUP_MAX_SOURCE_BYTES, format, NULL);
}

Document *document_new(const Setup *setup)
{
  Document *document = g_new0(Document, 1);
  document->format = TEXT_FORMAT_PLAIN;
  document->saved = g_strdup(setup->source.text);

  g_autofree char *name = g_path_get_basename(setup->source.file);
  g_autofree char *path =
      setup->source.directory ? g_build_filename(setup->source.directory, name, NULL) : NULL;
  TextFormat format = TEXT_FORMAT_PLAIN;
  g_autofree char *text = read_file(path, &format);
  if (g_strcmp0(text, setup->source.text) == 0) {
    document->path = g_steal_pointer(&path);
    document->format = format;
  }
  return document;
}

Document *document_new_unsaved(const char *path)
{
  Document *document = g_new0(Document, 1);
  TextFormat format = TEXT_FORMAT_PLAIN;
  char *text = read_file(path, &format);
  document->path = text ? g_strdup(path) : NULL;
  document->format = text ? format : TEXT_FORMAT_PLAIN;
  document->saved = text ? text : g_strdup("");
  return document;
}

void document_free(Document *document)
{
  g_free(document->path);
  g_free(document->saved);
  g_free(document);
}

char *document_outside_text(const Document *document)
{
  g_autofree char *text = read_file(document->path, &(TextFormat){0});
  return g_strcmp0(text, document->saved) != 0 ? g_steal_pointer(&text) : NULL;
}

bool document_reload(Document *document, GError **error)
{
  TextFormat format = TEXT_FORMAT_PLAIN;
  g_autofree char *text = text_file_load(document->path, SETUP_MAX_SOURCE_BYTES, &format, error);
  if (!text)
    return false;
  setup_set(&document->saved, text);
  document->format = format;
  return true;
}

bool document_save(Document *document, const char *path, const char *text, GError **error)
{
  /* Text pasted from Windows brings its own line ends, which would be doubled. */
  g_autofree char *unified = text_decode(text, strlen(text));
  if (!text_file_write(path, unified, document->format, error))
    return false;
  setup_set(&document->path, path);
  setup_set(&document->saved, unified);
  return true;
}
