/* The source that was run, with the lines of the step, of its faults or of an error marked. Once
 * the pane is made editable, its text is left to the editor. */
#pragma once

#include "model/model.h"

#include <gtksourceview/gtksource.h>

#define UPSWEEP_TYPE_SOURCE_PANE (source_pane_get_type())
G_DECLARE_FINAL_TYPE(SourcePane, source_pane, UPSWEEP, SOURCE_PANE, GtkSourceView)

void source_pane_observe(SourcePane *self, Model *model);

/* Moves the model to the line's next step, unless the text has changed since its run. */
void source_pane_go_to_line(SourcePane *self, uint32_t line);

/* A pane that observes nothing, and shows the header that it is given, with the finding marked. */
SourcePane *source_pane_new_for_headers(GtkScrolledWindow *frame); /* which then owns it */
void source_pane_show_header(SourcePane *self, const char *text, const Finding *finding);
