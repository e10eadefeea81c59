/* Works out, before a kernel runs, what the checks will need to know about its operations. */
#pragma once

#include "compile/program.h"

/* Sets the fields marked "set by analysis", the parameters' use, and the program's shift. */
void analyse_kernel(Program *program, Kernel *kernel);
