/* Turns a trace into bytes and back, for the way from the worker. The bytes suit only the build
 * that wrote them: they are no file format. */
#pragma once

#include "trace/trace.h"

GBytes *trace_encode(const Trace *trace);

/* Trusts nothing. In the result every enum, index and range is valid, and every string is UTF-8;
 * one that trace.h doesn't call nullable is at least "". Line numbers are not checked. */
Trace *trace_decode(GBytes *bytes, GError **error);

/* The checks that trace_decode() makes on numbers. The error names the table, row and field. */
bool trace_validate(const Trace *trace, GError **error);
