/* What stands beside the tree while teaching: the source, a guide's words, or both. */
#pragma once

#include "teaching/question-view.h"

#define UPSWEEP_TYPE_TEACH_PANEL (teach_panel_get_type())
G_DECLARE_FINAL_TYPE(TeachPanel, teach_panel, UPSWEEP, TEACH_PANEL, GtkBox)

typedef struct {
  const char *label; /* NULL hides the button */
  const char *action;
} PanelButton;

/* All plain text; what is NULL is hidden. */
typedef struct {
  const char *title, *position;
  const char *goal, *text;
  const char *after; /* below the question */
  PanelButton other;
  const char *forward; /* the main button's label. While a question is open it is "Check". */
} PanelWords;

TeachPanel *teach_panel_new(Model *model, TreeView *tree);
QuestionView *teach_panel_question(TeachPanel *self);
void teach_panel_show_parts(TeachPanel *self, bool source, bool guide);

/* Unless a question is open, the main button takes the focus, and carries the words for screen
 * readers. */
void teach_panel_say(TeachPanel *self, PanelWords words);
