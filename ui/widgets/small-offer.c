/* Searches once for each setup, on a worker of its own. The run is loaded as a fix is, so there is
 * a way back. */
#include "widgets/small-offer.h"

#include "advice/small-run.h"
#include "runs/job-queue.h"
#include "widgets/style.h"

#include <inttypes.h>

struct _SmallOffer {
  GtkBox parent_instance;
  Model *model;
  GtkWidget *button;
  GtkLabel *label;
  JobQueue *search; /* while it lasts */
  bool searched;    /* for the present setup */
  Setup *found;     /* or NULL */
};

G_DEFINE_FINAL_TYPE(SmallOffer, small_offer, GTK_TYPE_BOX)

typedef struct {
  Setup *setup, *found;
  Story *story;
} SmallJob;

static void small_job_free(gpointer data)
{
  SmallJob *job = data;
  setup_free(job->setup);
  setup_free(job->found);
  story_unref(job->story);
  g_free(job);
}

static bool small_job_work(gpointer data, Worker *worker, GCancellable *cancellable,
                           G_GNUC_UNUSED GError **error)
{
  SmallJob *job = data;
  job->found = small_run_find(worker, job->setup, story_trace(job->story), cancellable);
  return true;
}

static void on_search_done(gpointer data, G_GNUC_UNUSED const GError *error, gpointer user_data)
{
  SmallJob *job = data;
  SmallOffer *self = user_data;
  g_clear_pointer(&self->search, job_queue_free);
  self->found = g_steal_pointer(&job->found);
  gtk_widget_set_visible(GTK_WIDGET(self), self->found != NULL);
  if (!self->found)
    return;
  g_autofree char *text =
      g_strdup_printf("Run %s alone at n = %" PRId64, self->found->entry.name, self->found->data.n);
  gtk_label_set_text(self->label, text);
  style_set_accessible_name(self->button, text);
  gtk_widget_set_sensitive(self->button, TRUE);
}

static void forget(SmallOffer *self)
{
  g_clear_pointer(&self->search, job_queue_free);
  g_clear_pointer(&self->found, setup_free);
  self->searched = false;
}

/* The button keeps its place meanwhile, so that the tree does not jump at each edit. */
static void on_setup_changed(SmallOffer *self)
{
  forget(self);
  gtk_widget_set_sensitive(self->button, FALSE);
}

static void on_run_changed(SmallOffer *self)
{
  static const JobKind kind = {small_job_work, on_search_done, small_job_free};
  const Trace *trace = model_trace(self->model);
  const Setup *setup = model_setup(self->model);
  if (self->searched || model_is_outdated(self->model))
    return;
  /* A case example's fault depends on its size, so it gets no smaller run. */
  if (!trace || setup->gallery.story || !small_run_is_wanted(trace)) {
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    return;
  }
  SmallJob *job = g_new0(SmallJob, 1);
  job->setup = setup_copy(setup);
  job->story = story_ref(model_story(self->model));
  self->searched = true;
  self->search = job_queue_new(self);
  job_queue_submit(self->search, &kind, job);
}

static void accept_offer(SmallOffer *self)
{
  if (!self->found)
    return;
  self->found->hardware.device = model_setup(self->model)->hardware.device;
  gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-tree", NULL);
  model_try(self->model, g_steal_pointer(&self->found));
}

static void small_offer_dispose(GObject *object)
{
  forget(UPSWEEP_SMALL_OFFER(object));
  G_OBJECT_CLASS(small_offer_parent_class)->dispose(object);
}

static void small_offer_class_init(SmallOfferClass *class)
{
  G_OBJECT_CLASS(class)->dispose = small_offer_dispose;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/small-offer.ui");
  gtk_widget_class_bind_template_child(widget_class, SmallOffer, button);
  gtk_widget_class_bind_template_child(widget_class, SmallOffer, label);
  gtk_widget_class_bind_template_callback(widget_class, accept_offer);
}

static void small_offer_init(SmallOffer *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void small_offer_observe(SmallOffer *self, Model *model)
{
  self->model = model;
  model_observe(model, "setup-changed", G_CALLBACK(on_setup_changed), self);
  model_observe(model, "run-changed", G_CALLBACK(on_run_changed), self);
}
