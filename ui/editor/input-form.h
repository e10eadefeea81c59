/* A dialog for the input: a preset, a list of any length, or a file. */
#pragma once

#include "window.h"

void input_form_present(UpsweepWindow *window);

/* Whether it holds numbers, rather than a source. */
bool input_form_suits_text(const char *text);
bool input_form_suits_file(const char *path);

bool input_form_use_text(Model *model, const char *text, GError **error);

/* Takes the numbers in a file as the input, or says why not. */
void input_form_load(UpsweepWindow *window, const char *path);
