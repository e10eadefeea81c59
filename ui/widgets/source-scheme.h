/* The colours of CUDA source. GtkSourceView's own schemes fall short of a 4.5:1 contrast. */
#pragma once

#include <gtksourceview/gtksource.h>
#include <stdbool.h>

GtkSourceStyleScheme *source_scheme_get(bool dark);
