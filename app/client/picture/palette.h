/* The picture's colours, light and dark. Text has a contrast of at least 4.5:1 on its ground, and
 * the phases' and faults' inks stay apart under each kind of colour blindness. */
#pragma once

#include "story/story.h"

typedef struct {
  double red, green, blue;
} Color;

typedef struct {
  Color ink;  /* text, edges and outlines */
  Color tint; /* a ground for `ink`, and for Palette.text */
} Hue;

typedef struct {
  Color ground;
  Color band; /* behind the current step */
  Color text, dim_text;
  Color outline; /* of a cell that the step left alone */
  Hue phases[PHASE_COUNT];
  Hue fault, warning;
} Palette;

const Palette *palette_get(bool is_dark);
const Palette *palette_get_high_contrast(bool is_dark); /* text at 7:1, outlines at 3:1 */

/* The colour of a step's row and of its part of the scrubber: its phase's, or red if faulty. */
Hue palette_step_hue(const Palette *palette, const StepName *name);

Color color_mix(Color from, Color to, double amount);
double color_contrast(Color one, Color other); /* as WCAG 2 defines it: from 1 to 21 */
