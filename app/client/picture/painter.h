/* Text and small shapes, on a Cairo context. */
#pragma once

#include "picture/picture.h"

typedef enum { ALIGN_LEFT, ALIGN_MIDDLE, ALIGN_RIGHT } Align;

typedef struct {
  double size;
  Color color;
  Align align;
  bool bold;
  double max_width; /* wider text is shrunk a little and then cut short; 0 for no limit */
} TextStyle;

/* One line, whose capitals are centred on at.y. Both return its width. */
double paint_text(Painter *painter, cairo_t *cr, const char *text, Point at, TextStyle style);
double painter_measure(Painter *painter, const char *text, TextStyle style);
double painter_ink_height(Painter *painter, const char *text, TextStyle style);

/* Wraps at max_width below its top left corner. Returns its height; `cr` may be NULL. */
double paint_paragraph(Painter *painter, cairo_t *cr, const char *text, Point at, TextStyle style);

void paint_color(cairo_t *cr, Color color);
void paint_fill(cairo_t *cr, Box box, Color color);
void paint_stroke(cairo_t *cr, Color color, double width); /* the current path */
void paint_dashed(cairo_t *cr, Color color, double width, double dash, double gap);
void path_rounded(cairo_t *cr, Box box, double radius);
void path_circle(cairo_t *cr, Point middle, double radius);
void path_line(cairo_t *cr, Point from, Point to);
void path_arrowhead(cairo_t *cr, Point from, Point tip, double length);
