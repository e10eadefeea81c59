/* Shows the five verdicts, each with a sign as well as a colour, and lists a file's claims. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

/* The sentence, after its level in bold. Free the result. */
char *verdict_markup(Level level, const char *sentence, bool has_findings);

/* For a label that is all in the level's colour. */
const char *verdict_css_class(Level level);

/* Keeps a button in the box for each claim, and hides it unless there are several. */
void verdict_list_attach(GtkBox *box, Model *model);
