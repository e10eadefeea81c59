/* Draws a study: each scan's counts and tree side by side, over plots of work and depth against n.
 * It has no controls. Lengths are in logical pixels; it reads well from 560 wide. */
#pragma once

#include "draw/picture.h"
#include "story/cost.h"

double cost_chart_height(const Study *study, double width);
void cost_chart_draw(Painter *painter, cairo_t *cr, const Study *study, const Palette *palette,
                     double width);
