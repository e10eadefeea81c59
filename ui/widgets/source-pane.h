/* The source that was run, with the lines of the step, of its faults or of an error marked. Once
 * the pane is made editable, its text is left to the editor. */
#pragma once

#include "model/model.h"

#include <gtksourceview/gtksource.h>

#define UPSWEEP_TYPE_SOURCE_PANE (source_pane_get_type())
G_DECLARE_FINAL_TYPE(SourcePane, source_pane, UPSWEEP, SOURCE_PANE, GtkSourceView)

void source_pane_observe(SourcePane *self, Model *model);
