/* A story's shape, with no words: small enough for a menu. */
#pragma once

#include "picture/picture.h"

/* Draws within the box, on whatever ground is there. It reads from 48 by 32 pixels. */
void thumbnail_draw(cairo_t *cr, const Story *story, const Palette *palette, Box box);
