/* The whole run in one picture: a band for each launch, with its blocks and the sums that they
 * hand on. A large grid is a strip of all its blocks over a close-up of a few.
 *
 * An overview is immutable and cheap: make a new one when the trace, the width or the focus
 * changes. Lengths are in logical pixels, from its top left corner. */
#pragma once

#include "counts/traffic.h"
#include "picture/picture.h"

typedef struct Overview Overview;

/* Whether there is more than one block in the run. */
bool overview_is_useful(const Trace *trace);

/* Keeps a reference. The close-up of the focus's launch is around that block; with a launch of
 * NONE, the focus is the block on view. Other close-ups are around a fault, or else block 0. */
Overview *overview_new(Trace *trace, double width, BlockAt focus);
void overview_free(Overview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overview, overview_free)

double overview_height(const Overview *overview);

/* The block under a point. In a strip, a faulty block draws the points near it to itself. */
BlockAt overview_hit(const Overview *overview, Point point);

/* Where a block is in a close-up, or else in a strip; empty if there is no such block. */
Box overview_block_box(const Overview *overview, BlockAt at);

/* The block so many launches down and blocks right of `from`, stopping at the edges. */
BlockAt overview_move(const Overview *overview, BlockAt from, int launches, int64_t blocks);

/* What a block read and wrote, and its faults, in plain text; NULL for no block. Free it. */
char *overview_describe(const Overview *overview, BlockAt at);

/* The block on view is filled in, and `hover` has a ring. Only what `cr` doesn't clip is drawn. */
void overview_draw(Painter *painter, cairo_t *cr, const Overview *overview, const Palette *palette,
                   Labels labels, BlockAt hover);

/* As picture_export_as(), but not as HTML, and with no step. */
bool overview_export(Trace *trace, ExportOptions options, const char *path, GError **error);
