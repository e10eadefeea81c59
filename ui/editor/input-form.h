/* A dialog for the input: a preset, a list of any length, or a file. */
#pragma once

#include "window.h"

void input_form_present(UpsweepWindow *window);

/* Takes the numbers in a file as the input, or says why not. */
void input_form_load(UpsweepWindow *window, const char *path);
