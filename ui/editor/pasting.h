/* The commands that take a source, a saved setup, a kernel or an input from the clipboard. */
#pragma once

#include "editor/editor.h"

void pasting_install(Editor *editor);
