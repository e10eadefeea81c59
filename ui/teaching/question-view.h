/* Asks one question, holds the model short of the answer meanwhile, and judges what was given.
 *
 *   answered   the answer has been judged, or shown, and the model has moved on to its step
 */
#pragma once

#include "teach/question.h"
#include "widgets/tree-view.h"

#define UPSWEEP_TYPE_QUESTION_VIEW (question_view_get_type())
G_DECLARE_FINAL_TYPE(QuestionView, question_view, UPSWEEP, QUESTION_VIEW, GtkBox)

void question_view_observe(QuestionView *self, Model *model, TreeView *tree);

void question_view_ask(QuestionView *self, Question *question); /* takes it; NULL clears the view */
bool question_view_is_open(QuestionView *self);

/* With nothing filled in, this shows the answer. Text that is no number keeps the question open. */
void question_view_check(QuestionView *self);

typedef enum { OUTCOME_SHOWN, OUTCOME_WRONG, OUTCOME_RIGHT } AnswerOutcome;
AnswerOutcome question_view_outcome(QuestionView *self);
