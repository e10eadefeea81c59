/* A dialog that shows what was guessed about how to run the source, and takes corrections. */
#pragma once

#include "window.h"

void guess_form_present(UpsweepWindow *window);
