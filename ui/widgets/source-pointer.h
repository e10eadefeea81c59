/* Lets the user choose a line of the source, to go to its next step. */
#pragma once

#include "widgets/source-pane.h"

void source_pointer_attach(SourcePane *pane);
bool source_pointer_is_in_gutter(GtkTextView *view, double x);
