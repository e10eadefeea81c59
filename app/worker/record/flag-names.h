/* Finds the names that the source has for the values of its flags. */
#pragma once

#include "compile/source-facts.h"
#include "trace/trace.h"

/* A flag is a global array that is given constants by volatile stores or atomics. */
void flag_names_write(Trace *trace, SourceFacts *source);
