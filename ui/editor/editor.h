/* Makes the source pane an editor. The text in the pane is the truth: the model gets it after a
 * pause in typing, and the pane takes any other source that the model is given.
 *
 *   editor.c      keeps text and model alike, and the draft of what is unsaved
 *   pasting.c     a new source, a missing kernel or an input from the clipboard
 *   saving.c      saving, and asking before unsaved text goes
 *   search-bar.c  finding text
 *   watching.c    changes by other programs, and text left by a crash
 *
 * The two *-form.c files are dialogs that change the model, and need no editor.
 */
#pragma once

#include "document/document.h"
#include "document/draft.h"
#include "window.h"

#include <gtksourceview/gtksource.h>

typedef struct Editor Editor;
typedef void EditorStep(Editor *editor);

struct Editor {
  UpsweepWindow *window;
  Model *model;
  GtkBuilder *parts; /* editor/parts.ui */
  GtkTextView *view;
  GtkTextBuffer *buffer;

  Document *document;
  char *sent;        /* the model's source, as last seen */
  bool was_typed_in; /* an example with only a suggested fix in it is not the user's work */
  bool is_following; /* the buffer is changing, and not by the user's hand */
  guint pause_timer, draft_timer;
  Draft *draft;
  bool draft_failed;
  GHashTable *permissions; /* a file's path -> the HostPermission that the user gave it */

  EditorStep *after_saving; /* what is waiting for the unsaved text to be saved or given up */
  Setup *next_setup;        /* what that step is to open: this, or */
  char *next_path;
  bool is_asking, may_close;

  GFileMonitor *monitor;
  guint settle_timer;
  bool file_is_gone;
  Draft *abandoned;
  Setup *abandoned_setup;
  char *abandoned_path;
};

/* The editor lives as long as the window. Its bars go above and below the view's scroller. */
void editor_install(UpsweepWindow *window, GtkSourceView *view);
Editor *editor_of(gpointer window);
gpointer editor_part(Editor *editor, const char *id);

char *editor_text(Editor *editor);
char *editor_name(Editor *editor); /* "scan.cu" */
bool editor_is_modified(Editor *editor);
Setup *editor_setup(Editor *editor); /* a copy of the model's, with the text as it is now */

/* Takes both, and drops the present text without asking. */
void editor_adopt(Editor *editor, Setup *setup, Document *document);

void editor_replace_text(Editor *editor, const char *text); /* can be undone, and runs at once */
void editor_run(Editor *editor);
bool editor_reveal(Editor *editor);  /* brings the pane back; false if a lesson has its place */
void editor_refresh(Editor *editor); /* after a change to the document */
