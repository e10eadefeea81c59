/* Saves the source or the whole setup, and asks before unsaved text is given up. */
#pragma once

#include "editor/editor.h"

void saving_install(Editor *editor);

/* Calls `then` once nothing would be lost: at once, or after the user has saved or discarded the
 * text. It is never called if they cancel, or if saving fails. */
void saving_confirm(Editor *editor, EditorStep *then);
