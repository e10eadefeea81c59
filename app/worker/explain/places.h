/* Says where code was written: in the source, or in one of the user's headers. */
#pragma once

#include "compile/program.h"
#include "trace/trace.h"

/* Returned by value, so that it can be passed straight to printf. */
typedef struct {
  char text[288];
} LineName;

/* What follows the word "line": "7", or "7 of helper.cuh". */
LineName places_name_line(SourceLine place);
LineName places_name_op(const Op *op);

/* "lines 26–28", or "line 12 and lines 3–4 of helper.cuh". Free the result. */
char *places_name_lines(const SourceLine *places, unsigned count);

/* Gives the finding these lines, and the header of the first if it has one. */
void places_add_to_finding(Trace *trace, Finding *finding, const SourceLine *places,
                           unsigned count);
