/* Runs a sweep in the background, and hands its sizes to the main thread in batches. */
#pragma once

#include "advice/sweep.h"

typedef struct Sweeper Sweeper;

/* Both are called on the main thread. */
typedef struct {
  void (*size_done)(const SweepSize *size, gpointer user_data);
  /* With all the sizes, or an error. It may free the sweeper. */
  void (*finished)(const GArray *sizes, const GError *error, gpointer user_data);
} SweeperListener;

Sweeper *sweeper_new(const Setup *setup, SweeperListener listener, gpointer user_data);
void sweeper_free(Sweeper *sweeper); /* cancels it, without waiting */
