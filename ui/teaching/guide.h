/* A guide leads the user through a run, by way of the panel and the model. */
#pragma once

#include "teach/lesson.h"
#include "teaching/panel.h"

typedef struct Guide Guide;
struct Guide {
  Model *model;
  TeachPanel *panel;
  void (*forward)(Guide *self); /* the panel's main button, and a clicker's Page Down */
  void (*back)(Guide *self);    /* Page Up */
  void (*free)(Guide *self);
};

Guide *lesson_guide_new(Model *model, TeachPanel *panel, Lesson *lesson); /* takes `lesson` */

Guide *predict_guide_new(Model *model, TeachPanel *panel);
void predict_guide_ask_fault(Guide *guide);

/* Calls `handler(guide)` on each emission, until guide_free(). `source` is its model or its
 * panel's question. */
static inline void guide_observe(Guide *guide, gpointer source, const char *signal,
                                 GCallback handler)
{
  g_signal_connect_swapped(source, signal, handler, guide);
}

static inline void guide_free(Guide *guide)
{
  g_signal_handlers_disconnect_by_data(guide->model, guide);
  g_signal_handlers_disconnect_by_data(teach_panel_question(guide->panel), guide);
  question_view_ask(teach_panel_question(guide->panel), NULL);
  guide->free(guide);
}
