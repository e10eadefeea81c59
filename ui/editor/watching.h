/* Follows what happens to the text outside this window: another program changing the file, and a
 * crash that left a draft. Each asks in a bar above the source, if it must ask. */
#pragma once

#include "editor/editor.h"

void watching_install(Editor *editor);
void watching_restart(Editor *editor); /* the document has just been read or written */
void watching_stop(Editor *editor);
