/* Chooses a thread, and shows its variables at the current step. */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_THREAD_BAR (thread_bar_get_type())
G_DECLARE_FINAL_TYPE(ThreadBar, thread_bar, UPSWEEP, THREAD_BAR, GtkBox)

void thread_bar_observe(ThreadBar *self, Model *model);
