/* Finds text in the source, as it is typed, whatever its case. */
#pragma once

#include "editor/editor.h"

void search_bar_install(Editor *editor);
