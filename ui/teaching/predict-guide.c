/* Asks for a step's cells whenever the user comes to one that has not been seen yet. */
#include "teaching/guide.h"

typedef struct {
  Guide guide;
  bool awaits_run;
  int step;     /* the one that the panel speaks of */
  int furthest; /* the last that has been shown, or asked about */
  bool is_asking_itself;
  unsigned tried, right; /* an answer that was only shown counts in neither */
} PredictGuide;

static QuestionView *question_of(PredictGuide *self)
{
  return teach_panel_question(self->guide.panel);
}

static bool is_at_end(PredictGuide *self)
{
  return model_step(self->guide.model) == model_step_count(self->guide.model) - 1;
}

static void say(PredictGuide *self)
{
  bool has_steps = model_step_count(self->guide.model) > 0;
  bool has_question = gtk_widget_get_visible(GTK_WIDGET(question_of(self)));
  const char *text = "Before each step is shown, fill in the cells that it will write. Leave them "
                     "empty to see the answer.";
  if (!has_steps)
    text = "This run has no steps to predict.";
  else if (is_at_end(self))
    text = "That was the last step. Try another size, input or kernel.";
  g_autofree char *score = g_strdup_printf("%u of %u right", self->right, self->tried);
  teach_panel_say(self->guide.panel,
                  (PanelWords){.title = "Predict",
                               .position = self->tried > 0 ? score : NULL,
                               .text = has_question ? NULL : text,
                               .other = {has_steps ? "Find the fault" : NULL, "win.predict-fault"},
                               .forward = is_at_end(self) ? "Finish" : "Next step"});
}

/* Asking moves the model, which must not lead to asking again. */
static void ask(PredictGuide *self, QuestionKind kind, int step)
{
  Model *model = self->guide.model;
  self->is_asking_itself = true;
  question_view_ask(question_of(self),
                    kind == ASK_NOTHING
                        ? NULL
                        : question_new(model_story(model), kind, step, (CellChoice){0}, NULL));
  self->is_asking_itself = false;
  self->step = model_step(model);
  say(self);
}

static void arrive(PredictGuide *self)
{
  int step = model_step(self->guide.model);
  bool is_new = step > self->furthest;
  self->furthest = MAX(self->furthest, step);
  ask(self,
      is_new && question_suits_step(model_story(self->guide.model), step) ? ASK_CELLS : ASK_NOTHING,
      step);
}

static void start_over(PredictGuide *self)
{
  self->is_asking_itself = true;
  question_view_ask(question_of(self), NULL);
  model_set_step(self->guide.model, 0);
  self->furthest = NONE;
  self->tried = self->right = 0;
  arrive(self);
}

static void on_view_changed(PredictGuide *self)
{
  if (!self->is_asking_itself && !self->awaits_run && !question_view_is_open(question_of(self)) &&
      model_step(self->guide.model) != self->step)
    arrive(self);
}

static void on_status_changed(PredictGuide *self)
{
  bool has_arrived = self->awaits_run && !model_is_busy(self->guide.model);
  self->awaits_run = model_is_busy(self->guide.model);
  if (has_arrived)
    start_over(self);
}

static void on_answered(PredictGuide *self)
{
  self->step = model_step(self->guide.model);
  self->furthest = MAX(self->furthest, self->step);
  self->tried += question_view_outcome(question_of(self)) != OUTCOME_SHOWN;
  self->right += question_view_outcome(question_of(self)) == OUTCOME_RIGHT;
  say(self);
}

static void forward(Guide *guide)
{
  PredictGuide *self = (PredictGuide *)guide;
  if (question_view_is_open(question_of(self)))
    question_view_check(question_of(self));
  else if (is_at_end(self))
    gtk_widget_activate_action(GTK_WIDGET(guide->panel), "win.leave-guide", NULL);
  else
    model_set_step(guide->model, model_step(guide->model) + 1);
}

static void back(Guide *guide)
{
  model_advance(guide->model, -1);
}

void predict_guide_ask_fault(Guide *guide)
{
  PredictGuide *self = (PredictGuide *)guide;
  if (model_step_count(guide->model) == 0)
    return;
  /* A step whose cells were being asked for stays unseen. */
  int step = model_step(guide->model) - model_is_veiled(guide->model);
  self->furthest = step;
  ask(self, ASK_FAULT, MAX(step, 0));
}

static void free_predict_guide(Guide *guide)
{
  g_free(guide);
}

Guide *predict_guide_new(Model *model, TeachPanel *panel)
{
  PredictGuide *self = g_new0(PredictGuide, 1);
  self->guide = (Guide){model, panel, forward, back, free_predict_guide};
  self->awaits_run = model_is_busy(model);
  start_over(self);
  guide_observe(&self->guide, model, "view-changed", G_CALLBACK(on_view_changed));
  guide_observe(&self->guide, model, "status-changed", G_CALLBACK(on_status_changed));
  guide_observe(&self->guide, question_of(self), "answered", G_CALLBACK(on_answered));
  return &self->guide;
}
