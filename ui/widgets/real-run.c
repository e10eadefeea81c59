/* Asks a spare worker for RECORD_AS_WRITTEN, and shows the answer until the setup changes. */
#include "widgets/real-run.h"

#include "runs/job-queue.h"

enum { MAX_VALUES_SHOWN = 32, MAX_PRINTED_BYTES = 2000 };

struct _RealRun {
  GtkBox parent_instance;
  Model *model;
  GtkLabel *heading, *report;
  JobQueue *queue; /* while it runs */
};

G_DEFINE_FINAL_TYPE(RealRun, real_run, GTK_TYPE_BOX)

typedef struct {
  Setup *setup;
  Trace *trace;
} RealJob;

static void real_job_free(gpointer data)
{
  RealJob *job = data;
  setup_free(job->setup);
  g_clear_pointer(&job->trace, trace_unref);
  g_free(job);
}

static bool real_job_work(gpointer data, Worker *worker, GCancellable *cancellable, GError **error)
{
  RealJob *job = data;
  Request request = {.record = RECORD_AS_WRITTEN, .launch = NONE, .block = NONE};
  job->trace = worker_run(worker, job->setup, request, cancellable, error);
  return job->trace != NULL;
}

static char *report_on(const Trace *trace)
{
  GString *text = g_string_new(trace->exit.cuda_said);
  if (trace->run.entry_kind == ENTRY_MAIN && trace->exit.ending == ENDING_EXITED)
    g_string_append_printf(text, " Exit status %d.", trace->exit.code);
  for (unsigned i = 0; i < MIN(trace->outputs->len, MAX_VALUES_SHOWN); i++) {
    g_autofree char *value =
        value_format(trace->verdict.output_type, trace_output(trace, i)->cell.value);
    g_string_append_printf(text, "%s%s", i == 0 ? "\nOutput: " : ", ", value);
  }
  if (trace->outputs->len > MAX_VALUES_SHOWN)
    g_string_append(text, ", …");
  if (trace->printed->len > 0) {
    g_autofree char *printed =
        g_utf8_make_valid(trace->printed->data, MIN(trace->printed->len, MAX_PRINTED_BYTES));
    g_string_append_printf(text, "\nPrinted: %s%s", g_strchomp(printed),
                           trace->printed->len > MAX_PRINTED_BYTES ? "…" : "");
  }
  return g_string_free(text, FALSE);
}

static void show(RealRun *self, const char *heading, const char *report)
{
  gtk_label_set_text(self->heading, heading);
  gtk_label_set_text(self->report, report);
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

static void on_done(gpointer data, const GError *error, gpointer user_data)
{
  const RealJob *job = data;
  RealRun *self = user_data;
  g_clear_pointer(&self->queue, job_queue_free);
  if (error) {
    show(self, "It could not be run as written", error->message);
    return;
  }
  g_autofree char *heading = g_strconcat("As written, on ", job->trace->run.device_name, NULL);
  g_autofree char *report = report_on(job->trace);
  show(self, heading, report);
}

static void dismiss(RealRun *self)
{
  g_clear_pointer(&self->queue, job_queue_free);
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void real_run_dispose(GObject *object)
{
  g_clear_pointer(&UPSWEEP_REAL_RUN(object)->queue, job_queue_free);
  G_OBJECT_CLASS(real_run_parent_class)->dispose(object);
}

static void real_run_class_init(RealRunClass *class)
{
  G_OBJECT_CLASS(class)->dispose = real_run_dispose;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/real-run.ui");
  gtk_widget_class_bind_template_child(widget_class, RealRun, heading);
  gtk_widget_class_bind_template_child(widget_class, RealRun, report);
  gtk_widget_class_bind_template_callback(widget_class, dismiss);
}

static void real_run_init(RealRun *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void real_run_observe(RealRun *self, Model *model)
{
  self->model = model;
  model_observe(model, "setup-changed", G_CALLBACK(dismiss), self);
}

void real_run_start(RealRun *self)
{
  static const JobKind kind = {real_job_work, on_done, real_job_free};
  dismiss(self);
  RealJob *job = g_new0(RealJob, 1);
  job->setup = setup_copy(model_setup(self->model));
  if (!model_takes_n(self->model) && model_trace(self->model)->run.n > 0)
    job->setup->data.n = model_trace(self->model)->run.n; /* for overrides that use n */
  self->queue = job_queue_new(self);
  job_queue_submit(self->queue, &kind, job);
  show(self, "As written, on the GPU", "Building with nvcc, and running…");
}
