/* A grid with a tile for each n of a sweep. The model's n is ringed, and a click loads another. */
#pragma once

#include "advice/sweep.h"
#include "model/model.h"

#include <gtk/gtk.h>

#define UPSWEEP_TYPE_SIZE_MAP (size_map_get_type())
G_DECLARE_FINAL_TYPE(SizeMap, size_map, UPSWEEP, SIZE_MAP, GtkWidget)

void size_map_observe(SizeMap *self, Model *model);
void size_map_clear(SizeMap *self);
void size_map_add(SizeMap *self, const SweepSize *size);

GtkWidget *size_map_sample_new(Outcome outcome); /* one tile, for a legend */
