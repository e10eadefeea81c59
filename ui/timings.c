/* Listens to the model and the frame clock. */
#include "timings.h"

#include <inttypes.h>

typedef struct {
  Model *model;
  int64_t frame_began;
  bool run_is_new;
} Timings;

static void on_request(void)
{
  g_print("request %" PRId64 "\n", g_get_monotonic_time());
}

static void on_run(Timings *timings)
{
  g_print("run %" PRId64 "\n", g_get_monotonic_time());
  timings->run_is_new = true;
}

static void before_paint(Timings *timings)
{
  timings->frame_began = g_get_monotonic_time();
}

static void after_paint(Timings *timings)
{
  int64_t now = g_get_monotonic_time();
  const Trace *trace = model_trace(timings->model);
  g_print("frame %" PRId64 " %" PRId64 "\n", now, now - timings->frame_began);
  if (timings->run_is_new && trace)
    g_print("picture %" PRId64 " %" PRId64 " %s\n", now, trace->run.n,
            device_choice_name(trace->run.device));
  timings->run_is_new = false;
}

void timings_report(GtkWindow *window, Model *model)
{
  Timings *timings = g_new0(Timings, 1);
  timings->model = model;
  g_object_set_data_full(G_OBJECT(model), "timings", timings, g_free);

  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  g_signal_connect(model, "setup-changed", on_request, NULL);
  g_signal_connect_swapped(model, "run-changed", G_CALLBACK(on_run), timings);
  g_signal_connect_swapped(clock, "before-paint", G_CALLBACK(before_paint), timings);
  g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(after_paint), timings);
}
