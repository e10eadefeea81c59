/* The header that a finding is in, shown in place of the source. */
#pragma once

#include "widgets/source-pane.h"

/* `source` must be in a scrolled window, and that in a box. */
void header_pane_attach(SourcePane *source, Model *model);
