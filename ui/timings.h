/* Prints when things reach the screen, for scripts that measure or record the window. Each line
 * is a word, the monotonic clock in microseconds, and perhaps more:
 *
 *   request T            a setup was sent to be run
 *   run T                its result has reached the widgets
 *   picture T N DEVICE   the first frame of a new run has been painted
 *   frame T DURATION     any frame has been painted
 */
#pragma once

#include "model/model.h"

#include <gtk/gtk.h>

void timings_report(GtkWindow *window, Model *model); /* the window must be realized */
